package cuspid.simulate;

import cuspid.api.CaseContext;
import cuspid.api.CaseNode;
import cuspid.api.Input;
import cuspid.api.NoSettings;
import cuspid.api.NodeSpec;
import cuspid.api.Output;
import cuspid.data.Bite;
import cuspid.data.CuspidException;
import cuspid.data.Fdi;
import cuspid.data.Jaw;
import cuspid.data.Pose;
import cuspid.data.Scan;
import cuspid.data.ToothLabels;
import cuspid.data.Vec3;
import cuspid.dental.arch.LabelledArch;
import cuspid.dental.bite.BiteAssembler;
import cuspid.geometry.HeightMap;
import java.util.List;
import java.util.stream.IntStream;

/** Synthesises a bite from two real arches that were not scanned in occlusion. */
public final class ArticulationNode implements CaseNode<NoSettings> {
  static final Input<ToothLabels> UPPER = Input.of("upper_labels", ToothLabels.class);
  static final Input<ToothLabels> LOWER = Input.of("lower_labels", ToothLabels.class);
  static final Output<Bite> BITE = Output.of("bite", Bite.class);

  /** The approximate sagittal offset between the centres of the two arches in normal occlusion. */
  private static final double LOWER_OFFSET_MM = 2;

  /**
   * The fraction of the opposing tooth surface that may interpenetrate, since these teeth are not
   * equilibrated.
   */
  private static final double OVERLAP_FRACTION = 0.08;

  private static final int MAX_OPENING_STEPS = 6;
  private static final int IMAGE_SIZE = 160;
  private static final double PIXEL_SIZE_MM = 0.5;
  private static final double MAX_Z = 12;

  @Override
  public NodeSpec<NoSettings> spec() {
    return NodeSpec.of(
            "simulate.articulate",
            NoSettings.class,
            "Articulates two labelled arches into a synthetic bite, for training")
        .in(UPPER, LOWER)
        .out(BITE);
  }

  @Override
  public void run(NoSettings settings, CaseContext context) {
    LabelledArch upper = LabelledArch.of(context.get(UPPER));
    LabelledArch lower =
        LabelledArch.of(context.get(LOWER))
            .warpVertices(p -> p.minus(Vec3.Y.times(LOWER_OFFSET_MM)));
    context.note("The bite is synthetic: it is not this patient's actual occlusion.");
    Bite bite = assembleBite(upper, lower, computeSeparation(upper, lower), MAX_OPENING_STEPS);
    List<ToothLabels> labels =
        List.of(
            bite.findLabels(Jaw.UPPER)
                .orElseThrow()
                .withProvenance(context.get(UPPER).provenance()),
            bite.findLabels(Jaw.LOWER)
                .orElseThrow()
                .withProvenance(context.get(LOWER).provenance()));
    context.put(BITE, new Bite(bite.upper(), bite.lower(), bite.frame(), labels));
  }

  /**
   * One tall tooth may penetrate the opposing jaw while the rest are in contact; the bite is then
   * opened.
   */
  private static Bite assembleBite(
      LabelledArch upper, LabelledArch lower, double separation, int remainingSteps) {
    double halfSeparation = separation / 2;
    ToothLabels upperLabels =
        placeArch(
            upper,
            new Pose(Vec3.Z.times(halfSeparation), Vec3.Y, BiteAssembler.UPSIDE_DOWN.z(), 1));
    ToothLabels lowerLabels =
        placeArch(lower, new Pose(Vec3.Z.times(-halfSeparation), Vec3.Y, Vec3.Z, 1));
    try {
      return BiteAssembler.assembleBite(
          upperLabels.scan(), lowerLabels.scan(), List.of(upperLabels, lowerLabels));
    } catch (CuspidException e) {
      if (remainingSteps == 0) {
        throw e;
      }
      return assembleBite(upper, lower, separation + 0.5, remainingSteps - 1);
    }
  }

  private static ToothLabels placeArch(LabelledArch arch, Pose pose) {
    Scan scan =
        Scan.of(arch.warpVertices(pose::applyInverse).mesh())
            .withOrientation(pose, arch.jaw(), false);
    return ToothLabels.of(scan, arch.jaw(), arch.labels());
  }

  /** The distance between the two arch frames' origins when the teeth are in contact. */
  private static double computeSeparation(LabelledArch upper, LabelledArch lower) {
    float[] upperHeights = rasteriseCrowns(upper).heights();
    float[] lowerHeights = rasteriseCrowns(lower).heights();
    double[] heightSums =
        IntStream.range(0, lowerHeights.length)
            .mapToDouble(i ->
                lowerHeights[i]
                    + upperHeights[i - i % IMAGE_SIZE + IMAGE_SIZE - 1 - i % IMAGE_SIZE])
            .filter(Double::isFinite)
            .sorted()
            .toArray();
    if (heightSums.length == 0) {
      throw new CuspidException("no upper tooth overlaps a lower tooth in the occlusal view");
    }
    return heightSums[(int) ((1 - OVERLAP_FRACTION) * (heightSums.length - 1))];
  }

  private static HeightMap rasteriseCrowns(LabelledArch arch) {
    return HeightMap.of(
        arch.filterFaces(face -> arch.labels()[face] != Fdi.GINGIVA).mesh(),
        IMAGE_SIZE,
        PIXEL_SIZE_MM,
        MAX_Z);
  }
}
