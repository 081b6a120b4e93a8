package cuspid.simulate.crowns;

import cuspid.api.Progress;
import cuspid.data.CuspidException;
import cuspid.data.Vec3;
import cuspid.dental.arch.LabelledArch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.apache.commons.math3.linear.EigenDecomposition;
import org.apache.commons.math3.linear.MatrixUtils;

/**
 * Learns a {@link CrownModel}: registers each kind's crowns to their mean, and computes their
 * principal components.
 */
public final class CrownLearner {
  /** With fewer teeth of a kind, individual teeth could be reconstructed from the modes. */
  public static final int MIN_SPECIMENS = 30;

  private static final int ITERATIONS = 4;

  /**
   * The fraction of crowns that is retained; those that fit worst are misnumbered, fractured or
   * restored.
   */
  private static final double INLIER_FRACTION = 0.8;

  /** A direction counts as observed if this fraction of the scans covers it. */
  private static final double MIN_COVERAGE = 0.2;

  private final List<CrownSpecimen> specimens = new ArrayList<>();

  public void addArch(LabelledArch arch) {
    specimens.addAll(CrownSpecimen.extractSpecimens(arch));
  }

  public CrownModel learnModel(String credit, Progress progress) {
    List<CrownModel.CrownShapeStatistics> kinds = new ArrayList<>();
    for (int index = 0; index < CrownKind.COUNT; index++) {
      progress.step(index, CrownKind.COUNT, "learning crown shapes");
      CrownKind kind = new CrownKind(index);
      List<CrownSpecimen> sameKind =
          specimens.stream().filter(item -> item.kind().equals(kind)).toList();
      if (sameKind.size() < MIN_SPECIMENS) {
        throw new CuspidException(
            "the scans contain "
                + sameKind.size()
                + " complete crowns of tooth "
                + ((index < 7 ? 10 : 30) + kind.getToothType())
                + " or its contralateral, and a shape model requires "
                + MIN_SPECIMENS);
      }
      kinds.add(learnStatistics(sameKind));
    }
    return new CrownModel(credit, kinds);
  }

  private static CrownModel.CrownShapeStatistics learnStatistics(List<CrownSpecimen> samples) {
    Vec3 halfExtents = computeMeanHalfExtents(samples);
    List<CrownSpecimen> aligned = samples;
    List<CrownSpecimen> inliers = samples;
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      float[] mean =
          computeMeanShape(inliers.stream().map(item -> item.toShapeVector(halfExtents)).toList());
      CrownSurface target =
          new CrownSurface(halfExtents, mean, new float[CrownSurface.MARGIN_POINTS]);
      aligned =
          aligned.stream()
              .map(
                  s -> s.stepRegistration(target).stepRegistration(target).stepRegistration(target))
              .toList();
      // Registration can shrink all crowns together, so their mean size is restored.
      Vec3 currentHalfExtents = computeMeanHalfExtents(aligned);
      Vec3 scaleCorrection =
          new Vec3(
              halfExtents.x() / currentHalfExtents.x(),
              halfExtents.y() / currentHalfExtents.y(),
              halfExtents.z() / currentHalfExtents.z());
      record SpecimenFit(CrownSpecimen specimen, double meanSquaredDistance) {}
      inliers =
          aligned.stream()
              .map(item ->
                  new SpecimenFit(
                      item.scaleBy(scaleCorrection), item.computeMeanSquaredDistance(target)))
              .sorted(Comparator.comparingDouble(SpecimenFit::meanSquaredDistance))
              .limit(Math.round(INLIER_FRACTION * samples.size()))
              .map(SpecimenFit::specimen)
              .toList();
      aligned = aligned.stream().map(item -> item.scaleBy(scaleCorrection)).toList();
    }
    List<float[]> shapes = inliers.stream().map(item -> item.toShapeVector(halfExtents)).toList();
    float[] mean = computeMeanShape(shapes);
    List<float[]> vectors =
        new ArrayList<>(List.of(addCervicalTaper(mean, samples.getFirst().kind())));
    vectors.addAll(
        computePrincipalModes(
            shapes.stream().map(shape -> computeDeviation(shape, mean)).toList()));
    return new CrownModel.CrownShapeStatistics(inliers.size(), halfExtents, vectors);
  }

  private static Vec3 computeMeanHalfExtents(List<CrownSpecimen> specimens) {
    return specimens.stream()
        .map(item -> item.getBoundingCorner(1).minus(item.getBoundingCorner(-1)))
        .reduce(Vec3.ZERO, Vec3::plus)
        .times(0.5 / specimens.size());
  }

  /**
   * The mean of the observed radii, interpolated over the contacts and the neck, which no scan
   * covers.
   */
  private static float[] computeMeanShape(List<float[]> shapes) {
    float[] mean = new float[CrownModel.SHAPE_VECTOR_LENGTH];
    float[] observationCounts = new float[CrownModel.SHAPE_VECTOR_LENGTH];
    for (float[] shape : shapes) {
      for (int i = 0; i < mean.length; i++) {
        if (!Float.isNaN(shape[i])) {
          mean[i] += (shape[i] - mean[i]) / ++observationCounts[i];
        }
      }
    }
    IntPredicate isApicalPole = cell -> DirectionGrid.getDirection(cell).z() < -0.97;
    int[] unobservedCells =
        filterCells(cell ->
            observationCounts[cell] < MIN_COVERAGE * shapes.size() && !isApicalPole.test(cell));
    Arrays.stream(unobservedCells).forEach(cell -> mean[cell] = 1);
    Arrays.stream(filterCells(isApicalPole)).forEach(cell -> mean[cell] = 1.2f);
    DirectionGrid.inpaintHarmonically(mean, unobservedCells, 100);
    // The mean is noisy where few scans contribute, so it is smoothed more there.
    float[] smoothed = DirectionGrid.applyBlur(mean, 6);
    for (int cell = 0; cell < DirectionGrid.CELL_COUNT; cell++) {
      float smoothingWeight = Math.clamp(2 * (1 - observationCounts[cell] / shapes.size()), 0, 1);
      mean[cell] += smoothingWeight * (smoothed[cell] - mean[cell]);
    }
    smoothMargin(mean);
    return mean;
  }

  /** Scans bridge the spaces under the contacts, where a real crown narrows towards its neck. */
  private static float[] addCervicalTaper(float[] mean, CrownKind kind) {
    double contact = kind.getToothType() <= 2 ? 0.6 : 0.3;
    double narrowing = kind.getToothType() <= 5 ? 0.2 : 0.13;
    double[] widths = new double[2];
    for (int cell = 0; cell < DirectionGrid.CELL_COUNT; cell++) {
      Vec3 point = DirectionGrid.getDirection(cell).times(mean[cell]);
      int side = point.x() > 0 ? 0 : 1;
      if (point.z() > contact - 0.3) {
        widths[side] = Math.max(widths[side], Math.abs(point.x()));
      }
    }
    float[] reductions = new float[DirectionGrid.CELL_COUNT];
    for (int cell = 0; cell < reductions.length; cell++) {
      Vec3 ray = DirectionGrid.getDirection(cell);
      double depthBelowContact = Math.max(0, contact - ray.z() * mean[cell]);
      double maxHalfWidth =
          widths[ray.x() > 0 ? 0 : 1] * (1 - narrowing * Math.pow(depthBelowContact, 1.3));
      reductions[cell] = (float) Math.max(0, mean[cell] - maxHalfWidth / Math.abs(ray.x()));
    }
    float[] smoothed = DirectionGrid.applyBlur(reductions, 4);
    float[] tapered = mean.clone();
    for (int cell = 0; cell < reductions.length; cell++) {
      tapered[cell] -= smoothed[cell];
    }
    return tapered;
  }

  private static float[] computeDeviation(float[] shape, float[] mean) {
    float[] deviation = new float[shape.length];
    for (int i = 0; i < shape.length; i++) {
      deviation[i] = Float.isNaN(shape[i]) ? 0 : Math.clamp(shape[i] - mean[i], -0.3f, 0.3f);
    }
    DirectionGrid.inpaintHarmonically(
        deviation,
        filterCells(
            cell -> Float.isNaN(shape[cell]) && DirectionGrid.getDirection(cell).z() > -0.97),
        25);
    System.arraycopy(
        DirectionGrid.applyBlur(deviation, 2), 0, deviation, 0, DirectionGrid.CELL_COUNT);
    smoothMargin(deviation);
    smoothMargin(deviation);
    return deviation;
  }

  private static void smoothMargin(float[] shape) {
    float[] margin = Arrays.copyOfRange(shape, DirectionGrid.CELL_COUNT, shape.length);
    int count = margin.length;
    for (int i = 0; i < count; i++) {
      shape[DirectionGrid.CELL_COUNT + i] =
          margin[i] / 2 + (margin[(i + 1) % count] + margin[(i + count - 1) % count]) / 4;
    }
  }

  private static int[] filterCells(IntPredicate predicate) {
    return IntStream.range(0, DirectionGrid.CELL_COUNT).filter(predicate).toArray();
  }

  /** Principal components, from the eigenvectors of the specimens' Gram matrix. */
  private static List<float[]> computePrincipalModes(List<float[]> deviations) {
    int count = deviations.size();
    double[][] gramMatrix = new double[count][count];
    for (int a = 0; a < count; a++) {
      for (int b = 0; b <= a; b++) {
        float[] first = deviations.get(a);
        float[] second = deviations.get(b);
        double sum = 0;
        for (int i = 0; i < first.length; i++) {
          sum += first[i] * second[i];
        }
        gramMatrix[a][b] = sum;
        gramMatrix[b][a] = sum;
      }
    }
    var eigen = new EigenDecomposition(MatrixUtils.createRealMatrix(gramMatrix));
    List<float[]> modes = new ArrayList<>();
    while (modes.size() < CrownModel.MODE_COUNT) {
      double[] weights = eigen.getEigenvector(modes.size()).toArray();
      float[] mode = new float[CrownModel.SHAPE_VECTOR_LENGTH];
      for (int a = 0; a < count; a++) {
        for (int i = 0; i < mode.length; i++) {
          mode[i] += (float) (weights[a] / Math.sqrt(count) * deviations.get(a)[i]);
        }
      }
      modes.add(mode);
    }
    return modes;
  }
}
