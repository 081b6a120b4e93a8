package cuspid.cbct.training;

import cuspid.cbct.DetectorNetwork;
import cuspid.cbct.FieldOfView;
import cuspid.cbct.Grids;
import cuspid.cbct.IntensityScale;
import cuspid.data.CuspidException;
import cuspid.data.DetectedTeeth;
import cuspid.data.DetectedTooth;
import cuspid.data.LabelMap;
import cuspid.data.Volume;
import cuspid.data.VoxelGrid;
import cuspid.geometry.VolumeResampler;
import cuspid.geometry.VoxelBox;
import cuspid.geometry.VoxelMask;
import cuspid.synthesis.AxisReflection;
import cuspid.synthesis.Dentition;
import cuspid.synthesis.ToothStatistics;
import cuspid.synthesis.VolumeSynthesizer;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.IntStream;

/** A volume with its labels, in the upright frame of their {@link Dentition}. */
record LabelledVolume(FieldOfView scan, LabelMap labels, Dentition dentition) {
  /** With matching labels, only enamel, cortex and metal are brighter than dentine: about 10%. */
  private static final double MAX_BRIGHTER_FRACTION = 0.25;

  static LabelledVolume of(Volume volume, LabelMap labels, Dentition dentition) {
    AxisReflection reflection = dentition.reflection();
    return new LabelledVolume(
        new FieldOfView(new Volume(reflection.apply(volume.grid()), volume.values())),
        new LabelMap(reflection.apply(labels.grid()), labels.labels()),
        dentition);
  }

  /** Returns the usable teeth as a perfect detector would find them. */
  DetectedTeeth createDetections() {
    LabelMap coarse =
        VolumeResampler.resampleNearest(labels, createDentitionGrid(2, DetectorNetwork.SPACING_MM));
    SortedMap<Integer, VoxelBox> boxes = VoxelBox.ofLabels(coarse);
    List<DetectedTooth> teeth = new ArrayList<>();
    for (ToothStatistics tooth : dentition.teeth()) {
      VoxelBox box = boxes.get(tooth.fdi());
      if (tooth.usable() && box != null) {
        teeth.add(
            new DetectedTooth(
                tooth.fdi(), 1, VoxelMask.of(coarse, tooth.fdi(), box).toLabelMap(1)));
      }
    }
    return new DetectedTeeth(teeth, false, false);
  }

  /** Returns an axis-aligned grid that covers the teeth and {@code margin} millimetres more. */
  private VoxelGrid createDentitionGrid(double margin, double spacing) {
    VoxelBox box =
        VoxelBox.ofLabels(labels).values().stream()
            .reduce(VoxelBox::union)
            .orElseThrow()
            .expand((int) Math.ceil(margin / VolumeResampler.computeMeanSpacing(labels.grid())));
    return VolumeSynthesizer.createAlignedGrid(box.toSubgrid(labels.grid()), spacing);
  }

  /**
   * Returns the grey values around the teeth, with soft tissue at 0 and dentine at 1. Throws if the
   * labels do not lie on the teeth.
   */
  Volume normalizeRegion(double margin, double spacing) {
    IntensityScale scale = IntensityScale.forRefiner(scan, createDetections());
    float[] surroundings = scan.resample(createDentitionGrid(5, 1)).values();
    double brighterFraction =
        IntStream.range(0, surroundings.length)
            .mapToDouble(index -> surroundings[index])
            .filter(Double::isFinite)
            .map(value -> value > scale.hardTissue() ? 1 : 0)
            .average()
            .orElse(1);
    if (!scale.hasContrast() || brighterFraction > MAX_BRIGHTER_FRACTION) {
      throw new CuspidException(
          "the labelled teeth are not brighter than their surroundings, so the label map does not match the volume");
    }
    VoxelGrid region = createDentitionGrid(margin, spacing);
    VoxelBox scanned = Grids.findCoveringBox(region, scan.getVolume().grid()).clipTo(region);
    return scale.normalize(scan.resample(scanned.toSubgrid(region)));
  }
}
