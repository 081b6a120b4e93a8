package cuspid.geometry;

import cuspid.data.LabelMap;
import cuspid.data.WholeTooth;
import java.util.List;
import java.util.Set;
import java.util.SortedMap;
import java.util.function.IntPredicate;

/** Extracts a surface mesh for each tooth in a label map. */
public final class ToothSurfaceExtractor {
  public static final String OUTSIDE_FIELD_OF_VIEW = "cut off by the field of view";

  /**
   * Minor connected components up to this fraction of a tooth's voxels are discarded; a larger
   * fraction may be part of the root.
   */
  private static final double MAX_FRAGMENT_FRACTION = 0.05;

  /** A component within this distance may be the apex of a thin root. */
  private static final double FRAGMENT_SEARCH_RADIUS_MM = 1.5;

  /** The smallest permanent tooth has a volume of about 200 cubic millimetres. */
  private static final double MIN_TOOTH_VOLUME_MM3 = 30;

  /** Components near a tooth with less than this total volume are noise. */
  private static final double MAX_NOISE_VOLUME_MM3 = 1;

  private ToothSurfaceExtractor() {}

  /**
   * Returns the teeth in {@code labelMap} that match {@code toothFilter}, in ascending FDI order.
   */
  public static List<WholeTooth> extractTeeth(LabelMap labelMap, IntPredicate toothFilter) {
    SortedMap<Integer, VoxelBox> boxes = VoxelBox.ofLabels(labelMap);
    Set<Integer> truncatedTeeth = FieldOfViewDetector.findTruncatedTeeth(labelMap, boxes);
    return boxes.entrySet().stream()
        .filter(entry -> toothFilter.test(entry.getKey()))
        .map(entry -> extractTooth(labelMap, entry.getKey(), entry.getValue(), truncatedTeeth))
        .toList();
  }

  /**
   * Returns every tooth without inferring a field of view from the labels, for a caller that knows
   * it from the grey values. Only the grid's boundary marks a tooth as truncated.
   */
  public static List<WholeTooth> extractTeethWithinGrid(LabelMap labelMap) {
    return VoxelBox.ofLabels(labelMap).entrySet().stream()
        .map(entry -> extractTooth(labelMap, entry.getKey(), entry.getValue(), Set.of()))
        .toList();
  }

  private static WholeTooth extractTooth(
      LabelMap labelMap, int fdi, VoxelBox box, Set<Integer> truncatedTeeth) {
    VoxelMask fullMask = VoxelMask.of(labelMap, fdi, box);
    VoxelMask largestComponent = fullMask.keepLargestComponent();
    VoxelBox bounds = largestComponent.computeBounds();
    VoxelMask croppedMask = largestComponent;
    if (!bounds.equals(box)) {
      LabelMap componentLabels = largestComponent.toLabelMap(1);
      croppedMask =
          VoxelMask.of(
              componentLabels, 1, VoxelBox.ofLabels(componentLabels).firstEntry().getValue());
    }
    double voxelVolume = Math.abs(labelMap.grid().getSignedVoxelVolume());
    int voxelCount = largestComponent.countVoxels();
    int radius =
        (int)
            Math.ceil(
                FRAGMENT_SEARCH_RADIUS_MM / VolumeResampler.computeMeanSpacing(labelMap.grid()));
    int nearbyVoxelCount =
        VoxelMask.of(labelMap, fdi, bounds.expand(radius).clipTo(labelMap.grid())).countVoxels()
            - voxelCount;
    String defect = null;
    if (bounds.touchesBoundary(labelMap.grid()) || truncatedTeeth.contains(fdi)) {
      defect = OUTSIDE_FIELD_OF_VIEW;
    } else if (voxelCount * voxelVolume < MIN_TOOTH_VOLUME_MM3) {
      defect = "too small to be a tooth";
    } else if (fullMask.countVoxels() - voxelCount > MAX_FRAGMENT_FRACTION * voxelCount
        || nearbyVoxelCount * voxelVolume > MAX_NOISE_VOLUME_MM3) {
      defect = "outlined in several pieces";
    }
    return new WholeTooth(fdi, croppedMask.fillHoles().extractSurface(), defect);
  }
}
