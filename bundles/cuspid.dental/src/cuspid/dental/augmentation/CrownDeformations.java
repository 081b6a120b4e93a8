package cuspid.dental.augmentation;

import cuspid.data.Fdi;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.Tooth;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;
import cuspid.dental.arch.LabelledArch;
import cuspid.geometry.MeshOperations;
import java.util.Arrays;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.random.RandomGenerator;

/** Translates, copies and deforms the crowns of a labelled arch. */
final class CrownDeformations {
  /** The value of {@link #computeVertexLabels} for a vertex shared by two teeth. */
  private static final int SHARED_VERTEX = -1;

  private CrownDeformations() {}

  /** Appends a copy of the last molar distal to it. */
  static LabelledArch appendDistalMolar(
      LabelledArch arch, Tooth lastMolar, Tooth mesialNeighbour, RandomGenerator random) {
    double scale = random.nextDouble(0.78, 1.02);
    Vec3 distal =
        lastMolar.centre().minus(mesialNeighbour.centre()).projectOntoPlane(Vec3.Z).unit();
    double width = ArchCurve.getMeanToothWidth(arch.jaw(), Fdi.position(lastMolar.fdi()));
    Vec3 centre =
        lastMolar
            .centre()
            .plus(distal.times(width * (1 + scale) / 2))
            .plus(ArchAugmentation.sampleGaussianVector(random).times(0.9));
    Pose rotation = ArchAugmentation.samplePoseJitter(random, 13, 20, 0);
    float[] centres = arch.mesh().faceCentres();
    byte[] labels = arch.labels();
    LabelledArch copy =
        arch.filterFaces(face -> labels[face] == lastMolar.fdi())
            .warpVertices(point ->
                rotation.rotate(point.minus(lastMolar.centre())).times(scale).plus(centre));
    return arch.filterFaces(face ->
            labels[face] != Fdi.GINGIVA
                || Vec3.at(centres, face).minus(centre).projectOntoPlane(Vec3.Z).length()
                    > 4 * scale)
        .appendMesh(copy.mesh(), lastMolar.fdi() + 1);
  }

  /** Rotates a tooth and displaces it from the line of the arch. */
  static LabelledArch displaceTooth(LabelledArch arch, Tooth tooth, RandomGenerator random) {
    Vec3 centre = tooth.centre();
    Vec3 buccal =
        ArchCurve.getBuccalDirection(ArchCurve.projectToArcLength(centre.x(), centre.y()));
    Vec3 translation =
        buccal.times(random.nextGaussian(0, 1.6)).plus(Vec3.Z.times(random.nextDouble(-2.5, 0.7)));
    Pose rotation = ArchAugmentation.samplePoseJitter(random, 8, 22, 0);
    int[] vertexLabels = computeVertexLabels(arch);
    return arch.transformVertices((point, vertex) -> {
      // The tooth moves rigidly, the gingiva's weight decays with distance, and other teeth are
      // fixed.
      double blendWeight =
          vertexLabels[vertex] == Fdi.GINGIVA
              ? Math.clamp((11 - point.distance(centre)) / 6, 0, 1)
              : vertexLabels[vertex] == tooth.fdi() ? 1 : 0;
      Vec3 transformed = rotation.rotate(point.minus(centre)).plus(centre).plus(translation);
      return point.plus(transformed.minus(point).times(blendWeight));
    });
  }

  /** Removes {@code depth} millimetres from the top of each crown. */
  static LabelledArch applyAttrition(LabelledArch arch, ToDoubleFunction<Tooth> depth) {
    int[] vertexLabels = computeVertexLabels(arch);
    double[] wearHeights = new double[Fdi.LIMIT];
    Arrays.fill(wearHeights, Double.NEGATIVE_INFINITY);
    for (int vertex = 0; vertex < vertexLabels.length; vertex++) {
      if (vertexLabels[vertex] > 0) {
        wearHeights[vertexLabels[vertex]] =
            Math.max(wearHeights[vertexLabels[vertex]], arch.mesh().vertices()[3 * vertex + 2]);
      }
    }
    arch.getTeeth().forEach(tooth -> wearHeights[tooth.fdi()] -= depth.applyAsDouble(tooth));
    return arch.transformVertices((point, vertex) ->
        vertexLabels[vertex] > 0
            ? point.minus(
                Vec3.Z.times(0.85 * Math.max(0, point.z() - wearHeights[vertexLabels[vertex]])))
            : point);
  }

  /** Smooths the cusps and fissures of the selected crowns. */
  static LabelledArch smoothOcclusalSurfaces(LabelledArch arch, Predicate<Tooth> selector) {
    int[] vertexLabels = computeVertexLabels(arch);
    boolean[] smoothed = new boolean[Fdi.LIMIT];
    arch.getTeeth()
        .forEach(
            tooth -> smoothed[tooth.fdi()] = Fdi.type(tooth.fdi()) > 3 && selector.test(tooth));
    Mesh mesh = arch.mesh();
    for (int pass = 0; pass < 4; pass++) {
      mesh =
          MeshOperations.applyLaplacianSmoothing(
              mesh, vertex -> vertexLabels[vertex] > 0 && smoothed[vertexLabels[vertex]], 0.9);
    }
    return arch.withMesh(mesh);
  }

  /**
   * Scales each crown about its centre. Contacts that open are lowered and relabelled as gingiva.
   */
  static LabelledArch scaleCrowns(LabelledArch arch, ToDoubleFunction<Tooth> scale) {
    int[] vertexLabels = computeVertexLabels(arch);
    double[] scales = new double[Fdi.LIMIT];
    Arrays.fill(scales, 1);
    Vec3[] centres = new Vec3[Fdi.LIMIT];
    for (Tooth tooth : arch.getTeeth()) {
      scales[tooth.fdi()] = scale.applyAsDouble(tooth);
      centres[tooth.fdi()] = tooth.centre();
    }
    int[] corners = arch.mesh().faces();
    byte[] labels = arch.labels().clone();
    double[] maxHeights = new double[vertexLabels.length];
    Arrays.fill(maxHeights, Double.POSITIVE_INFINITY);
    for (int corner = 0; corner < corners.length; corner++) {
      int label = arch.labels()[corner / 3];
      if (vertexLabels[corners[corner]] == SHARED_VERTEX && scales[label] < 1) {
        maxHeights[corners[corner]] = centres[label].z() - 2;
        labels[corner / 3] = Fdi.GINGIVA;
      }
    }
    return new LabelledArch(arch.mesh(), labels, arch.jaw())
        .transformVertices((point, vertex) -> {
          int vertexLabel = vertexLabels[vertex];
          return vertexLabel > 0 && scales[vertexLabel] < 1
              ? centres[vertexLabel].plus(
                  point.minus(centres[vertexLabel]).times(scales[vertexLabel]))
              : new Vec3(point.x(), point.y(), Math.min(point.z(), maxHeights[vertex]));
        });
  }

  /** The label of each vertex: one tooth, the gingiva, or {@link #SHARED_VERTEX}. */
  private static int[] computeVertexLabels(LabelledArch arch) {
    int[] vertexLabels = new int[arch.mesh().vertexCount()];
    int[] corners = arch.mesh().faces();
    for (int corner = 0; corner < corners.length; corner++) {
      int label = arch.labels()[corner / 3];
      int previousLabel = vertexLabels[corners[corner]];
      if (label != Fdi.GINGIVA && label != previousLabel) {
        vertexLabels[corners[corner]] = previousLabel == Fdi.GINGIVA ? label : SHARED_VERTEX;
      }
    }
    return vertexLabels;
  }
}
