package cuspid.simulate.anatomy;

import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Vec3;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * A control point of the alveolar ridge. Its z increases occlusally in both jaws.
 *
 * @param radius half the ridge's width at this point
 * @param marginPoints the gingival margin, as xyz triples; empty for an edentulous ridge
 */
record AlveolarRidgeNode(Vec3 centre, double radius, float[] marginPoints) {
  /**
   * A jaw's control points from left to right, with the tuberosity or retromolar pad at each end.
   */
  static List<AlveolarRidgeNode> createRidge(VirtualDentition dentition, Jaw jaw) {
    double occlusalSign = jaw == Jaw.UPPER ? -1 : 1;
    List<AlveolarRidgeNode> nodes = new ArrayList<>();
    Stream.concat(dentition.teeth().stream(), dentition.missingTeeth().stream())
        .filter(tooth -> Fdi.jaw(tooth.getFdi()) == jaw)
        .sorted(Comparator.comparingDouble(tooth -> occlusalSign * Fdi.position(tooth.getFdi())))
        .forEach(
            tooth -> nodes.add(of(tooth, occlusalSign, dentition.missingTeeth().contains(tooth))));
    for (List<AlveolarRidgeNode> nodesFromEnd : List.of(nodes, nodes.reversed())) {
      Vec3 last = nodesFromEnd.getFirst().centre;
      Vec3 distal = last.minus(nodesFromEnd.get(2).centre).projectOntoPlane(Vec3.Z).unit();
      if (jaw == Jaw.UPPER) {
        Vec3 tuberosityDirection = distal.minus(Vec3.Y).unit();
        nodesFromEnd.addFirst(
            createEdentulous(last.plus(tuberosityDirection.times(8)).plus(Vec3.Z.times(-0.3)), 5));
      } else {
        nodesFromEnd.addFirst(
            createEdentulous(last.plus(distal.times(7.5)).plus(Vec3.Z.times(2.2)), 5));
        nodesFromEnd.addFirst(
            createEdentulous(last.plus(distal.times(14)).plus(Vec3.Z.times(4.2)), 4));
      }
    }
    return nodes;
  }

  private static AlveolarRidgeNode of(PlacedTooth tooth, double occlusalSign, boolean missing) {
    List<Vec3> margin = tooth.getGingivalMargin();
    float[] marginPoints = new float[3 * margin.size()];
    Vec3 sum = Vec3.ZERO;
    for (int i = 0; i < margin.size(); i++) {
      // The free gingiva extends occlusal to this line, most at the papillae.
      double papilla = Math.pow(Math.cos(2 * Math.PI * i / margin.size()), 2);
      double height = occlusalSign * margin.get(i).z() - 0.45 - 0.35 * papilla;
      Vec3 point = new Vec3(margin.get(i).x(), margin.get(i).y(), height);
      point.writeTo(marginPoints, i);
      sum = sum.plus(point);
    }
    Vec3 centre = sum.times(1.0 / margin.size());
    double radius = margin.get(margin.size() / 4).distance(margin.get(3 * margin.size() / 4)) / 2;
    return missing
        ? createEdentulous(centre.minus(Vec3.Z.times(0.8)), 0.8 * radius)
        : new AlveolarRidgeNode(centre, radius, marginPoints);
  }

  private static AlveolarRidgeNode createEdentulous(Vec3 crest, double radius) {
    return new AlveolarRidgeNode(crest, radius, new float[0]);
  }

  /** 1 where there is no tooth, else 0. */
  double getEdentulousWeight() {
    return marginPoints.length == 0 ? 1 : 0;
  }

  /** The signed distance from the gingival margin in the occlusal view. */
  double computeOutlineDistance(double x, double y) {
    double minSquaredDistance = Double.POSITIVE_INFINITY;
    boolean inside = false;
    for (int i = 0; i < marginPoints.length; i += 3) {
      int previous = i == 0 ? marginPoints.length - 3 : i - 3;
      double segmentX = marginPoints[previous] - marginPoints[i];
      double segmentY = marginPoints[previous + 1] - marginPoints[i + 1];
      double offsetX = x - marginPoints[i];
      double offsetY = y - marginPoints[i + 1];
      double projection = projectOntoSegment(offsetX, offsetY, segmentX, segmentY);
      double residualX = offsetX - projection * segmentX;
      double residualY = offsetY - projection * segmentY;
      minSquaredDistance =
          Math.min(minSquaredDistance, residualX * residualX + residualY * residualY);
      inside ^=
          marginPoints[i + 1] > y != marginPoints[previous + 1] > y
              && offsetX < segmentX * offsetY / segmentY;
    }
    return inside ? -Math.sqrt(minSquaredDistance) : Math.sqrt(minSquaredDistance);
  }

  double computeSquaredDistance(double x, double y) {
    return (x - centre.x()) * (x - centre.x()) + (y - centre.y()) * (y - centre.y());
  }

  /**
   * The parameter, clamped to [0, 1], of the projection of an offset from a segment's start onto
   * the segment.
   */
  static double projectOntoSegment(
      double offsetX, double offsetY, double segmentX, double segmentY) {
    double fraction =
        (offsetX * segmentX + offsetY * segmentY)
            / (segmentX * segmentX + segmentY * segmentY + 1e-12);
    return fraction < 0 ? 0 : fraction > 1 ? 1 : fraction;
  }
}
