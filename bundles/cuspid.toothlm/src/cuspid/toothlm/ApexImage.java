package cuspid.toothlm;

import cuspid.data.Block;
import cuspid.data.RegisteredTeeth.ImagePair;
import cuspid.data.Vec3;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.render.RgbImage;
import cuspid.toothlm.TimePointTeeth.MeasuredTooth;
import java.util.ArrayList;
import java.util.List;

/** Reslices an apex along its tooth's axis at T0 and T1, in two perpendicular planes. */
final class ApexImage {
  private static final double PIXEL_SIZE_MM = 0.075;
  private static final int WIDTH = 128;
  private static final int HEIGHT = 176;

  /** The image rows beyond T0's apex. */
  private static final int APICAL_ROW_COUNT = 40;

  private static final int TICK_LENGTH = 26;
  private static final int T0_COLOUR = 0x56b4e9;
  private static final int T1_COLOUR = 0xe69f00;

  /** The display window, where soft tissue is 0 and dentine 1. */
  private static final double WINDOW_MINIMUM = -0.3;

  private static final double WINDOW_MAXIMUM = 1.5;

  private ApexImage() {}

  static List<Block.Swatch> createLegend() {
    return List.of(
        new Block.Swatch(T0_COLOUR, "level of the apex at T0"),
        new Block.Swatch(T1_COLOUR, "level of the apex at T1"));
  }

  /** The apex points upwards. T0 is left of T1, and the near-sagittal plane is above the other. */
  static byte[] renderPng(ImagePair images, MeasuredTooth earlier, MeasuredTooth later) {
    Vec3 apex = earlier.length().apex();
    Vec3 laterApex =
        ToothLm.measureAlongAxis(later.surface().vertices(), earlier.length().axis()).apex();
    // The line to the centroid stays inside the root, unlike that to a corner of the crown.
    Vec3 down = earlier.computeCentroid().minus(apex).unit();
    Vec3 anterior = (Math.abs(down.y()) < 0.9 ? Vec3.Y : Vec3.Z).projectOntoPlane(down).unit();
    double laterRow =
        APICAL_ROW_COUNT
            + laterApex.minus(apex).dot(earlier.length().axis())
                / down.dot(earlier.length().axis())
                / PIXEL_SIZE_MM;
    List<RgbImage> panels = new ArrayList<>();
    for (Vec3 right : List.of(anterior, anterior.cross(down))) {
      Vec3 stepI = right.times(PIXEL_SIZE_MM);
      Vec3 stepJ = down.times(PIXEL_SIZE_MM);
      Vec3 origin = apex.minus(stepI.times(WIDTH / 2.0)).minus(stepJ.times(APICAL_ROW_COUNT));
      var plane =
          new VoxelGrid(
              WIDTH, HEIGHT, 1, origin, stepI, stepJ, right.cross(down).times(PIXEL_SIZE_MM));
      panels.add(renderSlice(images.before(), plane, "T0"));
      RgbImage laterPanel = renderSlice(images.after(), plane, "T1");
      drawTicks(laterPanel, laterRow, T1_COLOUR);
      panels.add(laterPanel);
    }
    return RgbImage.createMontage(panels, 2).toPng();
  }

  private static RgbImage renderSlice(Volume volume, VoxelGrid plane, String label) {
    float[] values = VolumeResampler.resampleTrilinear(volume, plane, Float.NaN).values();
    RgbImage image = new RgbImage(WIDTH, HEIGHT, 0);
    for (int index = 0; index < values.length; index++) {
      double level = (values[index] - WINDOW_MINIMUM) / (WINDOW_MAXIMUM - WINDOW_MINIMUM);
      image.getPixels()[index] = 0x010101 * Math.clamp(Math.round(255 * level), 0, 255);
    }
    drawTicks(image, APICAL_ROW_COUNT, T0_COLOUR);
    image.drawLabel(label, 16, HEIGHT - 12, 9);
    return image;
  }

  /** Leaves the middle free, so that the apex stays visible. */
  private static void drawTicks(RgbImage image, double row, int colour) {
    image.drawPolyline(colour, 2, 0, row, TICK_LENGTH, row);
    image.drawPolyline(colour, 2, WIDTH - TICK_LENGTH, row, WIDTH, row);
  }
}
