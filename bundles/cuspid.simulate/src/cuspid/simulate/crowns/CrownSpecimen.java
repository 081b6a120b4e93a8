package cuspid.simulate.crowns;

import cuspid.data.Fdi;
import cuspid.data.Mesh;
import cuspid.data.Tooth;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;
import cuspid.dental.arch.LabelledArch;
import cuspid.geometry.FaceAdjacency;
import cuspid.geometry.MeshOperations;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.LUDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;

/**
 * One scanned crown in the crown frame.
 *
 * @param margin the points of its gingival margin
 */
record CrownSpecimen(CrownKind kind, Mesh mesh, List<Vec3> margin) {
  /** In square millimetres; a smaller crown is fractured or barely erupted. */
  private static final double MIN_AREA = 55;

  /** Extracts the crowns of an arch, each aligned by its neighbours and its typical inclination. */
  static List<CrownSpecimen> extractSpecimens(LabelledArch arch) {
    FaceAdjacency adjacency = FaceAdjacency.of(arch.mesh());
    int[] components = adjacency.findConnectedComponents(arch.labels());
    int[] componentSizes = new int[components.length];
    Arrays.stream(components).forEach(component -> componentSizes[component]++);
    List<Tooth> teeth = arch.getTeeth();
    List<CrownSpecimen> specimens = new ArrayList<>();
    for (int i = 0; i < teeth.size(); i++) {
      Tooth tooth = teeth.get(i);
      int fdi = tooth.fdi();
      if (Fdi.type(fdi) == 8 || Fdi.isPrimary(fdi) || tooth.area() < MIN_AREA) {
        continue;
      }
      int[] labelledFaces = arch.getFaceIndices(fdi);
      int[] faces =
          Arrays.stream(labelledFaces)
              .filter(f -> 2 * componentSizes[components[f]] > labelledFaces.length)
              .toArray();
      List<Vec3> margin = new ArrayList<>();
      for (int face : faces) {
        for (int corner = 0; corner < 3; corner++) {
          int adjacentFace = adjacency.neighbours()[3 * face + corner];
          if (adjacentFace != FaceAdjacency.NONE && arch.labels()[adjacentFace] == Fdi.GINGIVA) {
            margin.add(arch.mesh().corner(face, corner));
          }
        }
      }
      if (margin.size() >= CrownSurface.MARGIN_POINTS / 2) {
        Vec3 previousCentre = teeth.get(Math.max(0, i - 1)).centre();
        Vec3 tangent = teeth.get(Math.min(teeth.size() - 1, i + 1)).centre().minus(previousCentre);
        Vec3 archNormal =
            ArchCurve.getBuccalDirection(
                ArchCurve.projectToArcLength(tooth.centre().x(), tooth.centre().y()));
        Vec3 buccal = Vec3.Z.cross(tangent).unit().plus(archNormal.times(0.5)).unit();
        specimens.add(
            new CrownSpecimen(
                    CrownKind.of(fdi), MeshOperations.extractSubmesh(arch.mesh(), faces), margin)
                .alignToCrownFrame(buccal, Fdi.position(fdi) < 8));
      }
    }
    return specimens;
  }

  private CrownSpecimen alignToCrownFrame(Vec3 buccal, boolean negativeSide) {
    Vec3 mesial = buccal.cross(Vec3.Z).times(negativeSide ? 1 : -1);
    double inclination = kind.getInclination();
    Vec3 axis = Vec3.Z.times(Math.cos(inclination)).plus(buccal.times(Math.sin(inclination)));
    Vec3 tiltedBuccal = buccal.projectOntoPlane(axis).unit();
    CrownSpecimen rotated =
        transformVertices(p -> new Vec3(p.dot(mesial), p.dot(tiltedBuccal), p.dot(axis)));
    // The centre of an incisor's bounding box is almost in its lingual fossa, which rays would
    // graze.
    Vec3 centreOffset =
        kind.getToothType() > 2 ? Vec3.ZERO : new Vec3(0, kind.index() == 0 ? 0.9 : 0.25, -0.6);
    Vec3 centre =
        rotated
            .getBoundingCorner(1)
            .plus(rotated.getBoundingCorner(-1))
            .times(0.5)
            .plus(centreOffset);
    return rotated.transformVertices(p -> p.minus(centre));
  }

  /** The maximum corner of its bounding box, or the minimum corner if {@code sign} is -1. */
  Vec3 getBoundingCorner(int sign) {
    double[] maxima = {-Double.MAX_VALUE, -Double.MAX_VALUE, -Double.MAX_VALUE};
    for (int i = 0; i < mesh.vertices().length; i++) {
      maxima[i % 3] = Math.max(maxima[i % 3], sign * mesh.vertices()[i]);
    }
    return new Vec3(maxima[0], maxima[1], maxima[2]).times(sign);
  }

  CrownSpecimen transformVertices(UnaryOperator<Vec3> transform) {
    float[] vertices = new float[mesh.vertices().length];
    for (int vertex = 0; vertex < mesh.vertexCount(); vertex++) {
      transform.apply(Vec3.at(mesh.vertices(), vertex)).writeTo(vertices, vertex);
    }
    return new CrownSpecimen(
        kind, new Mesh(vertices, mesh.faces()), margin.stream().map(transform).toList());
  }

  CrownSpecimen scaleBy(Vec3 factors) {
    return transformVertices(
        p -> new Vec3(p.x() * factors.x(), p.y() * factors.y(), p.z() * factors.z()));
  }

  /**
   * One damped Gauss-Newton step of translation, rotation and scaling towards the surface of {@code
   * target}.
   */
  CrownSpecimen stepRegistration(CrownSurface target) {
    double[][] normalMatrix = new double[9][9];
    double[] gradient = new double[9];
    for (int vertex = 0; vertex < mesh.vertexCount(); vertex++) {
      Vec3 p = Vec3.at(mesh.vertices(), vertex);
      double residual = target.computeSignedDistance(p.x(), p.y(), p.z());
      Vec3 n =
          new Vec3(
                  target.computeSignedDistance(p.x() + 0.05, p.y(), p.z()) - residual,
                  target.computeSignedDistance(p.x(), p.y() + 0.05, p.z()) - residual,
                  target.computeSignedDistance(p.x(), p.y(), p.z() + 0.05) - residual)
              .unit();
      Vec3 rotation = p.cross(n);
      double[] jacobianRow = {
        n.x(),
        n.y(),
        n.z(),
        rotation.x(),
        rotation.y(),
        rotation.z(),
        n.x() * p.x(),
        n.y() * p.y(),
        n.z() * p.z()
      };
      // The neck constrains the pose weakly: its visible extent depends on the gingiva.
      double weight =
          (p.z() < -0.5 * target.getHalfExtents().z() ? 0.3 : 1) / (1 + 4 * residual * residual);
      for (int a = 0; a < 9; a++) {
        gradient[a] -= weight * jacobianRow[a] * residual;
        for (int b = 0; b < 9; b++) {
          normalMatrix[a][b] += weight * jacobianRow[a] * jacobianRow[b];
        }
      }
    }
    for (int a = 0; a < 9; a++) {
      normalMatrix[a][a] += mesh.vertexCount() * (a < 3 ? 0.005 : a < 6 ? 0.05 : a < 8 ? 0.5 : 4);
    }
    double[] step =
        new LUDecomposition(MatrixUtils.createRealMatrix(normalMatrix))
            .getSolver()
            .solve(new ArrayRealVector(gradient))
            .toArray();
    Vec3 shift = new Vec3(step[0], step[1], step[2]);
    Vec3 rotation = new Vec3(step[3], step[4], step[5]);
    return transformVertices(p -> p.plus(rotation.cross(p)).plus(shift))
        .scaleBy(new Vec3(1 + step[6], 1 + step[7], 1 + step[8]));
  }

  /** The mean squared distance from a crown's surface. */
  double computeMeanSquaredDistance(CrownSurface target) {
    return IntStream.range(0, mesh.vertexCount())
        .mapToObj(vertex -> Vec3.at(mesh.vertices(), vertex))
        .mapToDouble(p -> Math.pow(target.computeSignedDistance(p.x(), p.y(), p.z()), 2))
        .average()
        .orElseThrow();
  }

  /** Its radii and margin in the layout of {@link CrownModel}; NaN where the scan has no data. */
  float[] toShapeVector(Vec3 halfExtents) {
    CrownSpecimen normalised =
        scaleBy(new Vec3(1 / halfExtents.x(), 1 / halfExtents.y(), 1 / halfExtents.z()));
    float[] shape = new float[CrownModel.SHAPE_VECTOR_LENGTH];
    Arrays.fill(shape, Float.NaN);
    for (int face = 0; face < mesh.faceCount(); face++) {
      normalised.rasteriseFace(face, shape);
    }
    for (Vec3 point : normalised.margin) {
      double azimuthFraction = Math.atan2(point.y(), point.x()) / (2 * Math.PI);
      int index =
          DirectionGrid.CELL_COUNT
              + Math.floorMod(
                  Math.round(azimuthFraction * CrownSurface.MARGIN_POINTS),
                  CrownSurface.MARGIN_POINTS);
      float elevation = (float) Math.asin(point.unit().z());
      shape[index] = Float.isNaN(shape[index]) ? elevation : Math.min(shape[index], elevation);
    }
    return shape;
  }

  /** Records the radii at which the rays of the grid's cells intersect a face. */
  private void rasteriseFace(int face, float[] radii) {
    int[] low = {DirectionGrid.SIZE, DirectionGrid.SIZE};
    int[] high = {0, 0};
    for (int corner = 0; corner < 3; corner++) {
      Vec3 p = mesh.corner(face, corner);
      double projectionScale = DirectionGrid.computeProjectionScale(p.length(), p.z());
      for (int axis = 0; axis < 2; axis++) {
        int coordinate =
            (int) (DirectionGrid.CENTRE + projectionScale * (axis == 0 ? p.x() : p.y()));
        low[axis] = Math.max(0, Math.min(low[axis], coordinate - 1));
        high[axis] = Math.min(DirectionGrid.SIZE - 1, Math.max(high[axis], coordinate + 1));
      }
    }
    Vec3 a = mesh.corner(face, 0);
    Vec3 b = mesh.corner(face, 1);
    Vec3 c = mesh.corner(face, 2);
    double volume = a.dot(b.cross(c));
    for (int row = low[1]; row <= high[1]; row++) {
      for (int column = low[0]; column <= high[0]; column++) {
        int cell = row * DirectionGrid.SIZE + column;
        Vec3 ray = DirectionGrid.getDirection(cell).times(1 / volume);
        double s = ray.dot(b.cross(c));
        double t = ray.dot(c.cross(a));
        double u = ray.dot(a.cross(b));
        if (s >= 0 && t >= 0 && u >= 0) {
          float radius = (float) (1 / (s + t + u));
          radii[cell] = Float.isNaN(radii[cell]) ? radius : Math.max(radii[cell], radius);
        }
      }
    }
  }
}
