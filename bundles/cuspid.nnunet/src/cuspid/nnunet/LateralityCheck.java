package cuspid.nnunet;

import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.LabelMap;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VoxelBox;
import java.util.HashMap;
import java.util.Map;

/**
 * Rejects tooth numbers whose sides contradict the volume's header. A network sees only an array,
 * so it exchanges left and right if that is mirrored relative to its training data.
 */
final class LateralityCheck {
  /** Smaller or more scattered labels are not evidence of a tooth's position. */
  private static final double MIN_TOOTH_VOLUME_MM3 = 100;

  private static final double MIN_BOX_FILL_FRACTION = 0.05;
  private static final double MIN_PAIR_DISTANCE_MM = 5;
  private static final int MIN_REVERSED_MAJORITY = 2;

  private LateralityCheck() {}

  /** Takes the axis codes of the array that the network saw as {@code orientation}. */
  static void requireCorrectSides(LabelMap labels, String modelName, String orientation) {
    Map<Integer, Double> positions = findToothPositions(labels);
    int reversedMajority = 0;
    for (var tooth : positions.entrySet()) {
      Double opposite = positions.get(Fdi.getContralateral(tooth.getKey()));
      boolean isRight = tooth.getKey() / 10 % 4 < 2;
      if (isRight
          && opposite != null
          && Math.abs(opposite - tooth.getValue()) > MIN_PAIR_DISTANCE_MM) {
        reversedMajority += opposite > tooth.getValue() ? 1 : -1;
      }
    }
    if (reversedMajority >= MIN_REVERSED_MAJORITY) {
      throw new CuspidException(
          ("model %s numbered the left teeth as right ones. If its training volumes were not stored"
                  + " as %s, import it with their axis codes, such as --set orientation=%s; if this"
                  + " volume's header is wrong, with --set check_sides=false")
              .formatted(
                  modelName,
                  orientation,
                  orientation.contains("R")
                      ? orientation.replace('R', 'L')
                      : orientation.replace('L', 'R')));
    }
  }

  /** Returns the world x of each compact tooth; it increases to the patient's right. */
  private static Map<Integer, Double> findToothPositions(LabelMap labels) {
    int[] voxelCounts = new int[Fdi.LIMIT];
    for (byte fdi : labels.labels()) {
      voxelCounts[fdi]++;
    }
    double voxelVolume = Math.abs(labels.grid().getSignedVoxelVolume());
    Map<Integer, Double> positions = new HashMap<>();
    VoxelBox.ofLabels(labels)
        .forEach((fdi, box) -> {
          VoxelGrid grid = box.toSubgrid(labels.grid());
          if (voxelCounts[fdi] * voxelVolume >= MIN_TOOTH_VOLUME_MM3
              && voxelCounts[fdi] >= MIN_BOX_FILL_FRACTION * grid.getVoxelCount()) {
            positions.put(
                fdi, (grid.origin().x() + grid.toWorld(grid.getVoxelCount() - 1).x()) / 2);
          }
        });
    return positions;
  }
}
