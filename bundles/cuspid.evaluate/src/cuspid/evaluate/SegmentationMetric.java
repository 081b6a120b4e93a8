package cuspid.evaluate;

import cuspid.data.Fdi;
import java.util.List;
import java.util.Locale;

/** A per-tooth metric that is averaged over a scan. */
enum SegmentationMetric {
  DICE("Dice"),
  OUTLINE_DICE("Dice regardless of number"),
  VOXEL_DICE("Voxel Dice"),
  IOU("IoU"),
  OUTLINE_IOU("IoU regardless of number"),
  ASSD_MM("ASSD, mm"),
  HD95_MM("HD95, mm"),
  DETECTION("Detection accuracy"),
  NUMBERING("Numbering accuracy");

  /** The metrics on which statistical tests are performed. */
  static final List<SegmentationMetric> TESTED =
      List.of(DICE, OUTLINE_DICE, VOXEL_DICE, ASSD_MM, HD95_MM);

  private final String title;

  SegmentationMetric(String title) {
    this.title = title;
  }

  String getTitle() {
    return title;
  }

  String getColumnName() {
    return name().toLowerCase(Locale.ROOT);
  }

  double getValue(ToothScore tooth) {
    return switch (this) {
      case DICE -> tooth.dice();
      case OUTLINE_DICE -> tooth.numberAgnosticDice();
      case VOXEL_DICE -> tooth.voxelDice();
      case IOU -> tooth.dice() / (2 - tooth.dice());
      case OUTLINE_IOU -> tooth.numberAgnosticDice() / (2 - tooth.numberAgnosticDice());
      case ASSD_MM -> tooth.distance().assd();
      case HD95_MM -> tooth.distance().hd95();
      case DETECTION -> tooth.predictedFdi() == Fdi.GINGIVA ? 0 : 1;
      case NUMBERING -> tooth.predictedFdi() == tooth.fdi() ? 1 : 0;
    };
  }
}
