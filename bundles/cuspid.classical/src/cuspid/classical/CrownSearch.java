package cuspid.classical;

import cuspid.api.Progress;
import cuspid.data.Jaw;
import cuspid.data.Mesh;
import cuspid.data.Vec3;
import cuspid.dental.arch.ArchCurve;
import cuspid.geometry.HeightMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

/**
 * Evaluates shape priors along the ridge of the arch, and selects the best non-overlapping crowns.
 * Lengths are in millimetres of the arch frame.
 */
final class CrownSearch {
  private static final int IMAGE_SIZE = 200;
  private static final double PIXEL_SIZE_MM = 0.5;

  /** Cusps lie between these heights. */
  private static final double MIN_CUSP_Z = -7;

  private static final double MAX_CUSP_Z = 12;

  /** The spacing of cross-sections along the mean arch, less than the narrowest tooth's width. */
  private static final int SECTION_SPACING_MM = 3;

  private static final int MAX_ARC_LENGTH_MM = 75;
  private static final int SECTION_PIXELS = 53;
  private static final int PEAK_RADIUS_PIXELS = 5;
  private static final int MAX_ITERATIONS = 4;
  private static final double DUPLICATE_DISTANCE_MM = 0.6;

  /** A region that is this much wider than its shape prior contains two teeth. */
  private static final double MAX_EXCESS_WIDTH_MM = 2.3;

  private static final double MIN_AREA = 15;
  private static final double MAX_BOUNDARY_COST = 0.45;
  private static final double MAX_OVERLAP = 0.2;

  private final PatchGraph patches;
  private final CrownGraphCut graphCut;
  private final HeightMap heightMap;
  private final List<CrownShapePrior> evaluatedPriors = new ArrayList<>();
  private final List<CrownRegion> candidates = new ArrayList<>();

  private CrownSearch(Mesh orientedMesh, PatchGraph patches) {
    this.patches = patches;
    graphCut = new CrownGraphCut(patches);
    heightMap = HeightMap.of(orientedMesh, IMAGE_SIZE, PIXEL_SIZE_MM, MAX_CUSP_Z);
  }

  /** The crowns, in ascending order of boundary cost per area. */
  static List<CrownRegion> findCrowns(
      Mesh orientedMesh, PatchGraph patches, Jaw jaw, Progress progress) {
    CrownSearch search = new CrownSearch(orientedMesh, patches);
    for (int arcLength = -MAX_ARC_LENGTH_MM;
        arcLength <= MAX_ARC_LENGTH_MM;
        arcLength += SECTION_SPACING_MM) {
      progress.checkCancelled();
      for (Vec3 peak : search.findLocalMaxima(arcLength)) {
        for (CrownShapePrior.CrownSizeClass size : CrownShapePrior.CrownSizeClass.values()) {
          if (size.canOccurAt(jaw, Math.abs(arcLength))) {
            search.refineShapePrior(peak, size);
          }
        }
      }
    }
    return search.selectNonOverlapping();
  }

  /** The local height maxima of a cross-section of the arch: cusps and displaced teeth. */
  private List<Vec3> findLocalMaxima(double arcLength) {
    Vec3 origin = ArchCurve.getPointAt(arcLength);
    Vec3 buccal = ArchCurve.getBuccalDirection(arcLength);
    List<Vec3> section = new ArrayList<>();
    for (int i = -SECTION_PIXELS / 2; i <= SECTION_PIXELS / 2; i++) {
      Vec3 point = origin.plus(buccal.times(i * PIXEL_SIZE_MM));
      section.add(new Vec3(point.x(), point.y(), heightMap.heights()[getPixelIndex(point)]));
    }
    List<Vec3> peaks = new ArrayList<>();
    for (int i = 0; i < SECTION_PIXELS; i++) {
      double z = section.get(i).z();
      List<Vec3> window =
          section.subList(
              Math.max(0, i - PEAK_RADIUS_PIXELS),
              Math.min(SECTION_PIXELS, i + PEAK_RADIUS_PIXELS + 1));
      if (z > MIN_CUSP_Z && window.stream().allMatch(point -> point.z() <= z)) {
        peaks.add(section.get(i));
      }
    }
    return peaks;
  }

  private int getPixelIndex(Vec3 point) {
    int row = Math.clamp((int) heightMap.toRow(point.y()), 0, IMAGE_SIZE - 1);
    return row * IMAGE_SIZE + Math.clamp((int) heightMap.toColumn(point.x()), 0, IMAGE_SIZE - 1);
  }

  /** Iteratively recentres a shape prior on its segmented region, until a position repeats. */
  private void refineShapePrior(Vec3 peak, CrownShapePrior.CrownSizeClass size) {
    Vec3 top = peak;
    int seed = patches.faceToPatch()[heightMap.faces()[getPixelIndex(peak)]];
    for (int iteration = 0;
        iteration < MAX_ITERATIONS && !isAlreadyEvaluated(top, size);
        iteration++) {
      CrownShapePrior shapePrior = CrownShapePrior.centredAt(top, size);
      evaluatedPriors.add(shapePrior);
      CrownRegion crown = graphCut.segmentCrown(shapePrior, seed).orElse(null);
      if (crown == null) {
        return;
      }
      if (crown.width() < size.width + MAX_EXCESS_WIDTH_MM
          && crown.area() > MIN_AREA
          && crown.boundaryCost() < MAX_BOUNDARY_COST) {
        candidates.add(crown);
      }
      top = crown.centre();
      seed = crown.patches()[0];
    }
  }

  private boolean isAlreadyEvaluated(Vec3 top, CrownShapePrior.CrownSizeClass size) {
    return evaluatedPriors.stream()
        .anyMatch(
            prior -> prior.size() == size && prior.top().distance(top) < DUPLICATE_DISTANCE_MM);
  }

  /** Sorting by cost per square millimetre ranks a whole molar before one of its cusps. */
  private List<CrownRegion> selectNonOverlapping() {
    candidates.sort(
        Comparator.comparingDouble(
            crown -> crown.boundaryCost() * crown.boundaryLength() / crown.area()));
    BitSet assignedPatches = new BitSet();
    List<CrownRegion> selected = new ArrayList<>();
    for (CrownRegion crown : candidates) {
      double overlapArea =
          patches.computeArea(Arrays.stream(crown.patches()).filter(assignedPatches::get));
      if (overlapArea < MAX_OVERLAP * crown.area()) {
        selected.add(crown);
        Arrays.stream(crown.patches()).forEach(assignedPatches::set);
      }
    }
    return selected;
  }
}
