package cuspid.cbct.export;

import cuspid.cbct.Grids;
import cuspid.cbct.IntensityScale;
import cuspid.data.DetectedTeeth;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.LabelMap;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.render.ColourPalette;
import cuspid.render.RgbImage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

/**
 * Renders a segmentation for review. Each jaw has an axial overview, and two slices through the
 * long axis of each tooth: buccolingual above, mesiodistal below.
 */
final class DentitionRenderer {
  private static final double PIXEL_MM = 0.16;
  private static final int TILE_WIDTH = 100;
  private static final int TILE_HEIGHT = 220;
  private static final int CAPTION_HEIGHT = 48;
  private static final int OVERVIEW_SIZE = 2 * TILE_HEIGHT;
  private static final double OVERVIEW_PIXEL_MM = 0.2;

  /** One colour for all teeth, because several of the palette's vanish against enamel. */
  private static final int CONTOUR_COLOUR = 0xff3010;

  private static final int NEIGHBOUR_COLOUR = 0x3c8cdc;

  private final Volume volume;
  private final LabelMap labels;
  private final List<MeasuredTooth> teeth;
  private final DetectedTeeth detections;

  /** Its steps are the patient's right, anterior and superior directions. */
  private final VoxelGrid frame;

  private final Vec3 centre;
  private final double low;
  private final double high;

  DentitionRenderer(
      Volume volume, LabelMap labels, List<MeasuredTooth> teeth, DetectedTeeth detections) {
    this.volume = volume;
    this.labels = labels;
    this.teeth = teeth;
    this.detections = detections;
    frame =
        detections.teeth().isEmpty()
            ? VoxelGrid.fromBounds(Vec3.ZERO, Vec3.ZERO, 1)
            : detections.teeth().getFirst().mask().grid();
    centre = teeth.isEmpty() ? Grids.getCentre(volume.grid()) : computeMeanCentre(teeth);
    Vec3 halfExtent = new Vec3(40, 40, 20);
    VoxelGrid region = VoxelGrid.fromBounds(centre.minus(halfExtent), centre.plus(halfExtent), 1.5);
    IntensityScale scale =
        IntensityScale.forDetector(VolumeResampler.resampleTrilinear(volume, region, Float.NaN));
    double contrast = scale.hasContrast() ? scale.hardTissue() - scale.softTissue() : 1;
    low = scale.softTissue() - 0.15 * contrast;
    high = scale.softTissue() + 1.5 * contrast;
  }

  private static Vec3 computeMeanCentre(List<MeasuredTooth> teeth) {
    return teeth.stream()
        .map(MeasuredTooth::getCentre)
        .reduce(Vec3.ZERO, Vec3::plus)
        .times(1.0 / teeth.size());
  }

  RgbImage render() {
    List<RgbImage> rows = new ArrayList<>();
    for (Jaw jaw : Jaw.values()) {
      // Radiological convention: the patient's right is on the left.
      List<MeasuredTooth> arch =
          teeth.stream()
              .filter(tooth -> Fdi.jaw(tooth.fdi()) == jaw)
              .sorted(
                  Comparator.comparingInt(
                      tooth -> Fdi.position(tooth.fdi()) * (jaw == Jaw.UPPER ? 1 : -1)))
              .toList();
      if (!arch.isEmpty()) {
        rows.add(renderArch(arch));
      }
    }
    if (rows.isEmpty()) {
      rows.add(renderOverview(List.of(), centre, "No tooth was found"));
    }
    return RgbImage.createMontage(rows, 1);
  }

  private RgbImage renderArch(List<MeasuredTooth> arch) {
    RgbImage row =
        new RgbImage(
            OVERVIEW_SIZE + arch.size() * (TILE_WIDTH + 2),
            OVERVIEW_SIZE + CAPTION_HEIGHT,
            ColourPalette.BACKGROUND);
    String caption =
        detections.isReoriented() ? "Reoriented: left and right may be swapped" : "Axial slice";
    copyPixels(renderOverview(arch, computeMeanCentre(arch), caption), row, 0, 0);
    for (int index = 0; index < arch.size(); index++) {
      MeasuredTooth tooth = arch.get(index);
      Vec3 axis = tooth.diameter().axis();
      Vec3 up = axis.dot(frame.stepK()) < 0 ? axis.times(-1) : axis;
      Vec3 mesiodistal = computeTangent(arch, index).projectOntoPlane(up).unit();
      int left = OVERVIEW_SIZE + 2 + index * (TILE_WIDTH + 2);
      copyPixels(renderTooth(tooth, up.cross(mesiodistal), up), row, left, 0);
      copyPixels(renderTooth(tooth, mesiodistal, up), row, left, TILE_HEIGHT);
      drawCaption(row, tooth, left + 4);
    }
    return row;
  }

  /** The direction from the previous tooth to the next, or to the left for a single tooth. */
  private Vec3 computeTangent(List<MeasuredTooth> arch, int index) {
    Vec3 previous = arch.get(Math.max(index - 1, 0)).getCentre();
    Vec3 next = arch.get(Math.min(index + 1, arch.size() - 1)).getCentre();
    return arch.size() == 1 ? frame.stepI().times(-1) : next.minus(previous);
  }

  private RgbImage renderTooth(MeasuredTooth tooth, Vec3 right, Vec3 up) {
    SliceView view =
        SliceView.create(
            tooth.getCentre(), right.times(PIXEL_MM), up.times(PIXEL_MM), TILE_WIDTH, TILE_HEIGHT);
    RgbImage image = view.renderGrey(volume, low, high);
    view.drawContours(image, labels, fdi -> fdi != tooth.fdi(), NEIGHBOUR_COLOUR);
    view.drawContours(image, labels, fdi -> fdi == tooth.fdi(), CONTOUR_COLOUR);
    return image;
  }

  private RgbImage renderOverview(List<MeasuredTooth> arch, Vec3 archCentre, String caption) {
    SliceView view =
        SliceView.create(
            archCentre,
            frame.stepI().unit().times(-OVERVIEW_PIXEL_MM),
            frame.stepJ().unit().times(OVERVIEW_PIXEL_MM),
            OVERVIEW_SIZE,
            OVERVIEW_SIZE);
    RgbImage image = view.renderGrey(volume, low, high);
    view.drawContours(image, labels, _ -> true, CONTOUR_COLOUR);
    Vec3 superior = frame.stepK().unit();
    for (int index = 0; index < arch.size(); index++) {
      MeasuredTooth tooth = arch.get(index);
      Vec3 buccal = computeTangent(arch, index).cross(superior).unit();
      buccal = frame.getSignedVoxelVolume() > 0 ? buccal : buccal.times(-1);
      view.drawLabel(image, String.valueOf(tooth.fdi()), tooth.getCentre().plus(buccal.times(9)));
    }
    image.drawLabel("R", 12, OVERVIEW_SIZE / 2.0, 9);
    RgbImage captioned = image.padBottom(CAPTION_HEIGHT);
    captioned.drawText(caption, 4, OVERVIEW_SIZE + 12, 10, ColourPalette.FOREGROUND);
    return captioned;
  }

  private static void drawCaption(RgbImage row, MeasuredTooth tooth, int left) {
    String length = String.format(Locale.ROOT, "%.1f mm", tooth.diameter().getMillimetres());
    String withheld = tooth.isTruncated() ? "truncated" : "no length";
    row.drawText(
        tooth.fdi() + "  " + (tooth.reason() == null ? length : withheld),
        left,
        OVERVIEW_SIZE + 12,
        9,
        ColourPalette.FOREGROUND);
    if (tooth.confidence() != null) {
      String confidence = String.format(Locale.ROOT, "confidence %.2f", tooth.confidence());
      row.drawText(confidence, left, OVERVIEW_SIZE + 28, 7, ColourPalette.FOREGROUND);
    }
  }

  private static void copyPixels(RgbImage source, RgbImage target, int left, int top) {
    for (int y = 0; y < source.getHeight(); y++) {
      System.arraycopy(
          source.getPixels(),
          y * source.getWidth(),
          target.getPixels(),
          (top + y) * target.getWidth() + left,
          source.getWidth());
    }
  }
}
