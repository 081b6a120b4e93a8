package cuspid.geometry;

import cuspid.data.Fdi;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Finds the teeth that are truncated by a field of view which ends inside a label map's grid.
 *
 * <p>The boundary of such a field is a plane, cylinder or sphere that encloses every label.
 * Candidates are aligned with the grid, or fitted to the labels' convex hull by RANSAC. An intact
 * tooth tapers towards a candidate that touches it, whereas a truncated one keeps its
 * cross-section.
 */
final class FieldOfViewDetector {
  /** With fewer teeth, the hull consists of their own faces, and a blunt apex is ambiguous. */
  private static final int MIN_TOOTH_COUNT = 3;

  private static final int RANSAC_TRIAL_COUNT = 3000;
  private static final int FITTED_CANDIDATE_COUNT = 6;
  private static final double MIN_RADIUS_MM = 15;
  private static final double MIN_SHELL_THICKNESS_MM = 0.3;
  private static final double MIN_FACE_AREA_MM2 = 2;
  private static final int SHELL_COUNT = 4;

  private static final RequiredEvidence GRID_ALIGNED = new RequiredEvidence(1, 4);

  /** A fitted boundary matches any single flat face, such as that of an oblique resorption. */
  private static final RequiredEvidence FITTED = new RequiredEvidence(2, 12);

  /**
   * Of the outermost shell's volume to the third's: 0.2 for a sphere, 0.42 for a cylinder's side.
   */
  private static final double MIN_SHELL_RATIO = 0.55;

  /** The cut faces that confirm a boundary; the area is in square millimetres. */
  private record RequiredEvidence(int minFaceCount, double minTotalArea) {}

  /** A convex boundary. */
  private sealed interface Boundary {
    /** Returns the signed distance up to a constant; it increases outwards. */
    double computeLevel(Vec3 point);
  }

  private record Plane(Vec3 normal) implements Boundary {
    @Override
    public double computeLevel(Vec3 point) {
      return point.dot(normal);
    }
  }

  /** A cylinder around the unit vector {@code axis}, or a sphere if that is zero. */
  private record RoundBoundary(Vec3 centre, Vec3 axis) implements Boundary {
    @Override
    public double computeLevel(Vec3 point) {
      return point.minus(centre).projectOntoPlane(axis).length();
    }
  }

  /** Consecutive voxels of one tooth along the first index, with both ends inclusive. */
  private record VoxelRun(int fdi, Vec3 start, Vec3 end, int voxelCount) {}

  /** Each tooth's voxel counts in shells of equal thickness, from a boundary inwards. */
  private record BoundaryProfile(int[][] shellCounts, double voxelArea) {}

  private record Candidate(Boundary boundary, long inlierCount) {}

  private final VoxelGrid grid;
  private final List<VoxelRun> runs;
  private final List<Vec3> hullPoints;
  private final double maxSpacing;
  private final Set<Integer> truncatedTeeth = new TreeSet<>();

  private FieldOfViewDetector(LabelMap labelMap, Map<Integer, VoxelBox> boxes) {
    grid = labelMap.grid();
    runs = encodeRuns(labelMap, boxes.values().stream().reduce(VoxelBox::union).orElseThrow());
    hullPoints = findHullPoints(runs);
    maxSpacing =
        Math.max(grid.stepI().length(), Math.max(grid.stepJ().length(), grid.stepK().length()));
  }

  /** Returns FDI numbers; {@code boxes} holds the bounding box of each label. */
  static Set<Integer> findTruncatedTeeth(LabelMap labelMap, Map<Integer, VoxelBox> boxes) {
    return boxes.size() < MIN_TOOTH_COUNT
        ? Set.of()
        : new FieldOfViewDetector(labelMap, boxes).testCandidates();
  }

  /**
   * Whether most teeth have exactly the same voxel count. Those are copies of one phantom, whose
   * ends are coplanar by construction; no cut leaves real teeth equal.
   */
  private boolean isPhantom() {
    Collection<Integer> voxelCounts =
        runs.stream()
            .collect(Collectors.toMap(VoxelRun::fdi, VoxelRun::voxelCount, Integer::sum))
            .values();
    int minCopyCount = Math.max(MIN_TOOTH_COUNT, voxelCounts.size() / 2 + 1);
    return voxelCounts.stream()
        .anyMatch(count -> Collections.frequency(voxelCounts, count) >= minCopyCount);
  }

  private Set<Integer> testCandidates() {
    if (isPhantom()) {
      return Set.of();
    }
    List<Vec3> axes =
        List.of(
            grid.stepJ().cross(grid.stepK()).unit(),
            grid.stepK().cross(grid.stepI()).unit(),
            grid.stepI().cross(grid.stepJ()).unit());
    List<Vec3> steps = List.of(grid.stepI(), grid.stepJ(), grid.stepK());

    List<BoundaryProfile> aligned = new ArrayList<>();
    for (int axis = 0; axis < 3; axis++) {
      double sliceSpacing = Math.abs(steps.get(axis).dot(axes.get(axis)));
      aligned.add(computeProfile(new Plane(axes.get(axis)), sliceSpacing));
      aligned.add(computeProfile(new Plane(axes.get(axis).times(-1)), sliceSpacing));
    }
    Vec3 centre =
        grid.toWorld((grid.sizeI() - 1) / 2.0, (grid.sizeJ() - 1) / 2.0, (grid.sizeK() - 1) / 2.0);
    List<Boundary> fitted = new ArrayList<>(selectBestFits(this::fitPlane));
    for (Vec3 axis : Stream.concat(axes.stream(), Stream.of(Vec3.ZERO)).toList()) {
      aligned.add(computeProfile(new RoundBoundary(centre, axis), maxSpacing));
      fitted.addAll(selectBestFits(sample -> fitRoundBoundary(sample, axis)));
    }

    List<BoundaryProfile> fittedProfiles = new ArrayList<>();
    fitted.forEach(boundary -> fittedProfiles.add(computeProfile(boundary, maxSpacing)));
    markTruncatedTeeth(aligned, GRID_ALIGNED);
    markTruncatedTeeth(fittedProfiles, FITTED);
    return truncatedTeeth;
  }

  private BoundaryProfile computeProfile(Boundary boundary, double spacing) {
    double thickness = spacing * Math.ceil(MIN_SHELL_THICKNESS_MM / spacing - 1e-3);
    double outerLevel = computeMaxLevel(boundary);
    int[][] shellCounts = new int[Byte.MAX_VALUE + 1][SHELL_COUNT];
    for (VoxelRun run : runs) {
      // The level is convex, so its maximum over a run is at an end.
      double runLevel = Math.max(boundary.computeLevel(run.start), boundary.computeLevel(run.end));
      for (int i = 0; i < run.voxelCount && runLevel > outerLevel - SHELL_COUNT * thickness; i++) {
        double depth = outerLevel - boundary.computeLevel(run.start.plus(grid.stepI().times(i)));
        int shell = (int) (depth / thickness + 0.01);
        if (shell < SHELL_COUNT) {
          shellCounts[run.fdi][shell]++;
        }
      }
    }
    return new BoundaryProfile(shellCounts, Math.abs(grid.getSignedVoxelVolume()) / thickness);
  }

  /** Returns the areas of the cut faces of the teeth that are not yet marked. */
  private DoubleSummaryStatistics summariseCutFaces(BoundaryProfile profile) {
    return IntStream.range(0, Fdi.LIMIT)
        .filter(fdi -> !truncatedTeeth.contains(fdi) && hasCutFace(profile.shellCounts[fdi]))
        .mapToDouble(fdi -> profile.shellCounts[fdi][0] * profile.voxelArea)
        .filter(area -> area >= MIN_FACE_AREA_MM2)
        .summaryStatistics();
  }

  /** Marks all teeth at each confirmed boundary, starting with the best supported one. */
  private void markTruncatedTeeth(List<BoundaryProfile> profiles, RequiredEvidence evidence) {
    profiles.sort(Comparator.comparingDouble(profile -> -summariseCutFaces(profile).getSum()));
    for (BoundaryProfile profile : profiles) {
      DoubleSummaryStatistics faces = summariseCutFaces(profile);
      if (faces.getCount() >= evidence.minFaceCount && faces.getSum() >= evidence.minTotalArea) {
        IntStream.range(0, Fdi.LIMIT)
            .filter(fdi -> profile.shellCounts[fdi][0] > 0)
            .forEach(truncatedTeeth::add);
      }
    }
  }

  /** A phantom of constant cross-section has flat ends without being truncated. */
  private static boolean hasCutFace(int[] shellCounts) {
    return shellCounts[0] >= MIN_SHELL_RATIO * shellCounts[2]
        && IntStream.of(shellCounts).skip(1).distinct().count() > 1;
  }

  /** Fits a boundary through a minimal sample of hull points; empty if it is degenerate. */
  @FunctionalInterface
  private interface BoundaryFit {
    Stream<Boundary> fitSample(List<Vec3> sample);
  }

  private List<Boundary> selectBestFits(BoundaryFit fit) {
    Random random = new Random(0);
    double tolerance = maxSpacing / 3;
    List<Candidate> candidates = new ArrayList<>();
    for (int trial = 0; trial < RANSAC_TRIAL_COUNT; trial++) {
      List<Vec3> sample = random.ints(4, 0, hullPoints.size()).mapToObj(hullPoints::get).toList();
      for (Boundary boundary : fit.fitSample(sample).toList()) {
        double level = boundary.computeLevel(sample.getFirst());
        if (hullPoints.stream().allMatch(p -> boundary.computeLevel(p) < level + tolerance)) {
          double minLevel = computeMaxLevel(boundary) - tolerance;
          candidates.add(
              new Candidate(
                  boundary,
                  hullPoints.stream().filter(p -> boundary.computeLevel(p) > minLevel).count()));
        }
      }
    }
    // Each further candidate must explain other points, as the two ends of a cylinder do.
    candidates.sort(Comparator.comparingLong(Candidate::inlierCount).reversed());
    List<Boundary> selected = new ArrayList<>();
    Set<Integer> explainedIndices = new TreeSet<>();
    for (Candidate candidate : candidates) {
      double minLevel = computeMaxLevel(candidate.boundary) - tolerance;
      List<Integer> newIndices =
          IntStream.range(0, hullPoints.size())
              .filter(i -> candidate.boundary.computeLevel(hullPoints.get(i)) > minLevel)
              .filter(i -> !explainedIndices.contains(i))
              .boxed()
              .toList();
      if (selected.size() < FITTED_CANDIDATE_COUNT
          && 2L * newIndices.size() > candidate.inlierCount) {
        selected.add(candidate.boundary);
        explainedIndices.addAll(newIndices);
      }
    }
    return selected;
  }

  private Stream<Boundary> fitPlane(List<Vec3> sample) {
    Vec3 normal = sample.get(1).minus(sample.get(0)).cross(sample.get(2).minus(sample.get(0)));
    return normal.length() < 1
        ? Stream.empty()
        : Stream.of(new Plane(normal.unit()), new Plane(normal.unit().times(-1)));
  }

  /** Solves for the circumcentre by Cramer's rule; a cylinder's axis replaces the fourth point. */
  private static Stream<Boundary> fitRoundBoundary(List<Vec3> sample, Vec3 axis) {
    Vec3 origin = sample.getFirst();
    Vec3 a = sample.get(1).minus(origin).projectOntoPlane(axis);
    Vec3 b = sample.get(2).minus(origin).projectOntoPlane(axis);
    Vec3 c = axis.length() > 0 ? axis : sample.get(3).minus(origin);
    Vec3 offset =
        b.cross(c)
            .times(a.dot(a))
            .plus(c.cross(a).times(b.dot(b)))
            .plus(a.cross(b).times(axis.length() > 0 ? 0 : c.dot(c)))
            .times(0.5 / a.dot(b.cross(c)));
    return Double.isFinite(offset.length()) && offset.length() >= MIN_RADIUS_MM
        ? Stream.of(new RoundBoundary(origin.plus(offset), axis))
        : Stream.empty();
  }

  private double computeMaxLevel(Boundary boundary) {
    return hullPoints.stream().mapToDouble(boundary::computeLevel).max().orElseThrow();
  }

  private static List<VoxelRun> encodeRuns(LabelMap labelMap, VoxelBox box) {
    VoxelGrid grid = labelMap.grid();
    byte[] labels = labelMap.labels();
    List<VoxelRun> runs = new ArrayList<>();
    for (int k = box.minK(); k <= box.maxK(); k++) {
      for (int j = box.minJ(); j <= box.maxJ(); j++) {
        int row = grid.toIndex(0, j, k);
        int start = box.minI();
        for (int i = start; i <= box.maxI(); i++) {
          if (i == box.maxI() || labels[row + i + 1] != labels[row + i]) {
            if (labels[row + i] > 0) {
              runs.add(
                  new VoxelRun(
                      labels[row + i],
                      grid.toWorld(start, j, k),
                      grid.toWorld(i, j, k),
                      i - start + 1));
            }
            start = i + 1;
          }
        }
      }
    }
    return runs;
  }

  /** Returns the support points of 1,000 directions on a Fibonacci sphere. */
  private static List<Vec3> findHullPoints(List<VoxelRun> runs) {
    int directionCount = 1000;
    float[] points = new float[6 * runs.size()];
    for (int i = 0; i < runs.size(); i++) {
      runs.get(i).start.writeTo(points, 2 * i);
      runs.get(i).end.writeTo(points, 2 * i + 1);
    }
    return IntStream.range(0, directionCount)
        .map(index -> {
          double z = 1 - (2 * index + 1.0) / directionCount;
          double angle = index * Math.PI * (3 - Math.sqrt(5));
          double radius = Math.sqrt(1 - z * z);
          return findSupportIndex(
              points, new Vec3(radius * Math.cos(angle), radius * Math.sin(angle), z));
        })
        .distinct()
        .mapToObj(index -> index % 2 == 0 ? runs.get(index / 2).start : runs.get(index / 2).end)
        .toList();
  }

  private static int findSupportIndex(float[] points, Vec3 direction) {
    int bestIndex = 0;
    double maxProjection = Double.NEGATIVE_INFINITY;
    for (int i = 0; i < points.length / 3; i++) {
      double projection = Vec3.at(points, i).dot(direction);
      if (projection > maxProjection) {
        maxProjection = projection;
        bestIndex = i;
      }
    }
    return bestIndex;
  }
}
