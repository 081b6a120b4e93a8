package cuspid.simulate.anatomy;

import cuspid.data.Jaw;
import cuspid.data.Vec3;
import java.util.List;

/**
 * The soft tissue of one jaw. It starts at the gingival margins, forms a papilla between teeth, and
 * widens apically into the vestibule, the palate or the floor of the mouth. Its shape is stored as
 * 2D fields over the occlusal plane.
 */
public final class SoftTissueModel {
  /** Beyond this distance from the ridge, individual teeth do not affect the shape. */
  private static final double SCALLOP_RANGE_MM = 9;

  private final boolean upper;
  private final int textureSeed;
  private final List<AlveolarRidgeNode> ridgeNodes;

  /** The distance from the cervical outline, and the height of the nearest gingival margin. */
  private final OcclusalPlaneField outlineDistances = new OcclusalPlaneField();

  private final OcclusalPlaneField marginHeights = new OcclusalPlaneField();
  private final OcclusalPlaneField smoothedOutlineDistances;
  private final OcclusalPlaneField smoothedMarginHeights;

  /** 1 lingual to the arch and 0 buccal to it; and 1 at the incisors, 0 at the molars. */
  private final OcclusalPlaneField lingualWeights;

  private final OcclusalPlaneField anteriorWeights;
  private final OcclusalPlaneField baseHeights;
  private final Vec3 incisorMidpoint;

  public SoftTissueModel(VirtualDentition dentition, Jaw jaw) {
    upper = jaw == Jaw.UPPER;
    textureSeed = dentition.textureSeed() + jaw.ordinal();
    ridgeNodes = AlveolarRidgeNode.createRidge(dentition, jaw);
    incisorMidpoint = findMidline(ridgeNodes);
    OcclusalPlaneField lingualMask = new OcclusalPlaneField();
    OcclusalPlaneField anteriorMask = new OcclusalPlaneField();
    for (int cell = 0; cell < outlineDistances.values.length; cell++) {
      computeCell(cell, lingualMask, anteriorMask);
    }
    smoothedOutlineDistances = outlineDistances.applyBlur(2.5);
    smoothedMarginHeights = marginHeights.applyBlur(3.5);
    lingualWeights = lingualMask.applyBlur(1.5);
    anteriorWeights = anteriorMask.applyBlur(4);
    baseHeights = marginHeights.applyBlur(10);
  }

  /** The midpoint of the two teeth on either side of the facial midline. */
  private static Vec3 findMidline(List<AlveolarRidgeNode> ridgeNodes) {
    Vec3 nearest = ridgeNodes.getFirst().centre();
    for (int i = 0; i + 1 < ridgeNodes.size(); i++) {
      Vec3 midpoint = ridgeNodes.get(i).centre().plus(ridgeNodes.get(i + 1).centre()).times(0.5);
      nearest = Math.abs(midpoint.x()) < Math.abs(nearest.x()) ? midpoint : nearest;
    }
    return nearest;
  }

  private void computeCell(
      int cell, OcclusalPlaneField lingualMask, OcclusalPlaneField anteriorMask) {
    double x = OcclusalPlaneField.getCellX(cell);
    double y = OcclusalPlaneField.getCellY(cell);
    double distance = Double.POSITIVE_INFINITY;
    double height = 0;
    double edentulousWeight = 0;
    boolean insideArch = false;
    for (int i = 0; i + 1 < ridgeNodes.size(); i++) {
      AlveolarRidgeNode from = ridgeNodes.get(i);
      AlveolarRidgeNode to = ridgeNodes.get(i + 1);
      double segmentX = to.centre().x() - from.centre().x();
      double segmentY = to.centre().y() - from.centre().y();
      double offsetX = x - from.centre().x();
      double offsetY = y - from.centre().y();
      double projection =
          AlveolarRidgeNode.projectOntoSegment(offsetX, offsetY, segmentX, segmentY);
      double residualX = offsetX - projection * segmentX;
      double residualY = offsetY - projection * segmentY;
      double ridgeDistance =
          Math.sqrt(residualX * residualX + residualY * residualY)
              - 0.68 * SdfMath.lerp(from.radius(), to.radius(), projection);
      if (ridgeDistance < distance) {
        distance = ridgeDistance;
        edentulousWeight =
            SdfMath.lerp(from.getEdentulousWeight(), to.getEdentulousWeight(), projection);
        // An edentulous ridge is rounded.
        height =
            SdfMath.lerp(from.centre().z(), to.centre().z(), projection)
                - 0.09
                    * edentulousWeight
                    * Math.min(25, residualX * residualX + residualY * residualY);
      }
      insideArch ^= offsetX > 0 != offsetX > segmentX && offsetY < segmentY * offsetX / segmentX;
    }
    lingualMask.values[cell] = insideArch ? 1 : 0;
    anteriorMask.values[cell] =
        (float) SdfMath.smoothstep(30, 4, incisorMidpoint.y() - y + 0.3 * Math.abs(x));
    outlineDistances.values[cell] = (float) (distance - 1.3 * (1 - edentulousWeight));
    marginHeights.values[cell] = (float) height;
    if (distance < SCALLOP_RANGE_MM) {
      addScalloping(cell, x, y, distance, edentulousWeight);
    }
  }

  /** Adds the effect of individual teeth to the outline and the margin near them. */
  private void addScalloping(
      int cell, double x, double y, double ridgeDistance, double edentulousWeight) {
    double distance = ridgeDistance;
    // An edentulous ridge keeps its own height, unaffected by distant teeth.
    double weightSum =
        0.05 * Math.pow(edentulousWeight, 6) * SdfMath.smoothstep(5, -1, ridgeDistance)
            + 1e-3 * edentulousWeight * edentulousWeight
            + 1e-7;
    double weightedHeightSum = weightSum * marginHeights.values[cell];
    for (AlveolarRidgeNode node : ridgeNodes) {
      double searchRadius = Math.max(0, ridgeDistance) + node.radius() + 6;
      if (node.computeSquaredDistance(x, y) < searchRadius * searchRadius) {
        distance = SdfMath.smoothUnion(distance, node.computeOutlineDistance(x, y), 1.2);
        float[] marginPoints = node.marginPoints();
        for (int i = 0; i < marginPoints.length; i += 3) {
          double inverseDistance =
              1
                  / (0.3
                      + (x - marginPoints[i]) * (x - marginPoints[i])
                      + (y - marginPoints[i + 1]) * (y - marginPoints[i + 1]));
          double weight = inverseDistance * inverseDistance * inverseDistance;
          weightedHeightSum += weight * marginPoints[i + 2];
          weightSum += weight;
        }
      }
    }
    double blendWeight = SdfMath.smoothstep(SCALLOP_RANGE_MM, SCALLOP_RANGE_MM - 4, ridgeDistance);
    outlineDistances.values[cell] =
        (float) SdfMath.lerp(outlineDistances.values[cell], distance, blendWeight);
    marginHeights.values[cell] =
        (float)
            SdfMath.lerp(marginHeights.values[cell], weightedHeightSum / weightSum, blendWeight);
  }

  /** The y of the line that joins the ridge's two ends, distal to the last teeth. */
  public double getPosteriorY(double x) {
    Vec3 left = ridgeNodes.getFirst().centre();
    Vec3 right = ridgeNodes.getLast().centre();
    return SdfMath.lerp(left.y(), right.y(), SdfMath.smoothstep(left.x(), right.x(), x));
  }

  /** The y of the more posterior end of the ridge. */
  public double getPosteriorY() {
    return Math.min(ridgeNodes.getFirst().centre().y(), ridgeNodes.getLast().centre().y());
  }

  /** The tissue along the vertical line through (x, y). */
  public SoftTissueColumn getColumn(double x, double y) {
    return new SoftTissueColumn(x, y);
  }

  /** The tissue along a vertical line. */
  public final class SoftTissueColumn {
    private final double x;
    private final double y;
    private final double outlineDistance;
    private final double smoothedOutlineDistance;
    private final double marginHeight;
    private final double smoothedMarginHeight;
    private final double lingual;
    private final double anterior;
    private final double slope;
    private final double slopeNormalisation;
    private final double floorHeight;
    private final double relief;

    private SoftTissueColumn(double x, double y) {
      this.x = x;
      this.y = y;
      outlineDistance = outlineDistances.sampleBilinear(x, y);
      smoothedOutlineDistance = smoothedOutlineDistances.sampleBilinear(x, y) - 0.45;
      smoothedMarginHeight = smoothedMarginHeights.sampleBilinear(x, y);
      marginHeight = marginHeights.sampleBilinear(x, y);
      lingual = lingualWeights.sampleBilinear(x, y);
      anterior = anteriorWeights.sampleBilinear(x, y);
      double molar = SdfMath.smoothstep(26, 44, incisorMidpoint.y() - y);
      slope =
          upper
              ? SdfMath.lerp(
                  SdfMath.lerp(0.14, -0.14, anterior), SdfMath.lerp(0.42, 1.25, anterior), lingual)
              : SdfMath.lerp(
                  SdfMath.lerp(0.16, -0.07, anterior) + 0.5 * molar,
                  SdfMath.lerp(0.14, 0.36, anterior) - 0.16 * molar,
                  lingual);
      slopeNormalisation = 1 / Math.sqrt(1 + slope * slope);
      double vault = upper ? 15 + 2.5 * SdfMath.sampleNoise(textureSeed, 0, 0, 0) : 16;
      floorHeight =
          baseHeights.sampleBilinear(x, y)
              - SdfMath.lerp(SdfMath.lerp(13, 16, anterior), vault, lingual);
      relief = upper && lingual > 0.01 ? lingual * computePalatalRelief() : 0;
    }

    /** Rugae, the incisive papilla and the raphe. */
    private double computePalatalRelief() {
      double lateralDistance = Math.abs(x - incisorMidpoint.x() * anterior);
      double posteriorDistance = incisorMidpoint.y() - y;
      double wave =
          posteriorDistance
              + 0.12 * lateralDistance
              + 2.2 * SdfMath.sampleNoise(textureSeed + 2, x / 4.5, y / 6, 0)
              + 0.5 * SdfMath.sampleNoise(textureSeed + 3, x / 1.6, y / 2, 0);
      double rugae =
          SdfMath.smoothstep(-0.3, 1, Math.sin(wave * 1.65))
              * SdfMath.smoothstep(6, 9, posteriorDistance)
              * SdfMath.smoothstep(25, 19, posteriorDistance)
              * SdfMath.smoothstep(0.4, 2.2, lateralDistance)
              * SdfMath.smoothstep(1.5, 4.5, outlineDistance);
      double papilla =
          SdfMath.smoothstep(2.3, 0, lateralDistance)
              * SdfMath.smoothstep(4.5, 0.5, Math.abs(posteriorDistance - 6));
      double raphe =
          SdfMath.smoothstep(1.6, 0, lateralDistance)
              * SdfMath.smoothstep(7, 12, posteriorDistance);
      return 0.75 * rugae + 0.8 * papilla + 0.15 * raphe;
    }

    /** The horizontal distance from the smoothed cervical outline. */
    public double getDistanceFromTeeth() {
      return smoothedOutlineDistance;
    }

    /** From 0 buccal to the arch to 1 lingual to it. */
    public double getLingualWeight() {
      return lingual;
    }

    /** From 0 at the molars to 1 at the incisors. */
    public double getAnteriorWeight() {
      return anterior;
    }

    /** The apical distance of {@code z} from the scalloped gingival margin. */
    public double getDepth(double z) {
      return marginHeight - (upper ? -z : z);
    }

    /** As {@link #getDepth}, from the smoothed margin. */
    public double getSmoothedDepth(double z) {
      return smoothedMarginHeight - (upper ? -z : z);
    }

    /** From 0 to 1 on the labial frenum. */
    public double getFrenumWeight(double z) {
      return SdfMath.smoothstep(1.2, 0, Math.abs(x - incisorMidpoint.x()))
          * (1 - lingual)
          * anterior
          * SdfMath.smoothstep(4, 11, getSmoothedDepth(z));
    }

    /** The signed distance from the tissue's surface. */
    public double computeSignedDistance(double z) {
      double depth = getDepth(z);
      if (depth < -2.5 && outlineDistance < 3) {
        return -depth - 0.3;
      }
      // The scallops and the roots' prominences fade with depth.
      double fadeWeight = SdfMath.smoothstep(0.5, 7, depth);
      double blendedDepth = Math.max(0, SdfMath.lerp(depth, getSmoothedDepth(z), fadeWeight));
      double cuff = 0.2 + SdfMath.lerp(1.6, 1.3, anterior) * blendedDepth / (blendedDepth + 2);
      double wall =
          (SdfMath.lerp(outlineDistance, smoothedOutlineDistance, 0.85 * fadeWeight)
                  - cuff
                  - slope * blendedDepth)
              * slopeNormalisation;
      double ridge = SdfMath.smoothIntersection(wall, -depth - 0.25, 0.9);
      double distance =
          SdfMath.smoothUnion(ridge, (upper ? -z : z) - floorHeight, SdfMath.lerp(4, 7, lingual));
      if (Math.abs(distance) < 3) {
        distance -=
            relief
                + 0.5
                    * (1 - lingual)
                    * SdfMath.smoothstep(1, 4, blendedDepth)
                    * SdfMath.smoothstep(10, 5, blendedDepth)
                + (upper ? 1.1 : 0.5) * getFrenumWeight(z)
                + 0.3 * fadeWeight * SdfMath.sampleNoise(textureSeed, x / 4, y / 4, z / 2.2);
      }
      return distance;
    }
  }
}
