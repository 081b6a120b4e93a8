package cuspid.cbct.followup;

import cuspid.api.Progress;
import cuspid.cbct.FineSegmentationNode;
import cuspid.cbct.FineSegmenter;
import cuspid.data.DetectedTooth;
import cuspid.data.Fdi;
import cuspid.data.LabelMap;
import cuspid.data.Mesh;
import cuspid.data.Pose;
import cuspid.data.RegisteredTeeth.ImagePair;
import cuspid.data.RegisteredTeeth.RegisteredTooth;
import cuspid.data.RegisteredTeeth.SurfacePair;
import cuspid.data.Vec3;
import cuspid.data.VoxelGrid;
import cuspid.data.WholeTooth;
import cuspid.geometry.ToothSurfaceExtractor;
import cuspid.geometry.VolumeResampler;
import cuspid.inference.VolumeSegmenter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Takes a tooth's surfaces from one label map for each time point, for models without a prompt. */
record IndependentPairSegmenter(LabelledTimePoint before, LabelledTimePoint after)
    implements PairSegmenter {
  /** A time point with its label map, and that map's teeth. */
  record LabelledTimePoint(TimePoint timePoint, LabelMap labels, List<WholeTooth> teeth) {
    static LabelledTimePoint of(TimePoint timePoint, LabelMap labels) {
      return new LabelledTimePoint(
          timePoint, labels, ToothSurfaceExtractor.extractTeeth(labels, _ -> true));
    }

    /** Finds the tooth that fills most of {@code mask}, whatever its number. */
    Optional<WholeTooth> findOverlappingTooth(LabelMap mask) {
      byte[] overlap = VolumeResampler.resampleNearest(labels, mask.grid()).labels();
      int[] counts = new int[Fdi.LIMIT];
      for (int index = 0; index < overlap.length; index++) {
        counts[overlap[index]] += mask.labels()[index] == 0 ? 0 : 1;
      }
      return teeth.stream()
          .filter(tooth -> counts[tooth.requireFdi()] > counts[0] / 2)
          .max(Comparator.comparingInt(tooth -> counts[tooth.requireFdi()]));
    }
  }

  static IndependentPairSegmenter of(
      VolumeSegmenter segmenter, TimePoint before, TimePoint after, Progress progress) {
    return new IndependentPairSegmenter(
        segmentTimePoint(segmenter, before, progress),
        segmentTimePoint(segmenter, after, progress));
  }

  private static LabelledTimePoint segmentTimePoint(
      VolumeSegmenter segmenter, TimePoint timePoint, Progress progress) {
    return LabelledTimePoint.of(
        timePoint,
        FineSegmentationNode.segmentRegion(
            segmenter, timePoint.scan().getVolume(), timePoint.detections(), progress));
  }

  @Override
  public RegisteredTooth segmentTooth(DetectedTooth tooth, Pose pose, Progress progress) {
    LabelMap mask = tooth.mask();
    WholeTooth earlier = before.findOverlappingTooth(mask).orElse(null);
    WholeTooth later =
        after
            .findOverlappingTooth(
                new LabelMap(CropOperations.transformGrid(mask.grid(), pose), mask.labels()))
            .orElse(null);
    if (earlier == null || later == null) {
      return RegisteredTooth.ofFlaw(
          tooth.fdi(), "not segmented at " + (earlier == null ? "T0" : "T1"));
    }
    if (earlier.flaw() != null || later.flaw() != null) {
      return RegisteredTooth.ofFlaw(
          tooth.fdi(),
          earlier.flaw() == null ? later.flaw() + " at T1" : earlier.flaw() + " at T0");
    }
    VoxelGrid crop = FineSegmenter.createCrop(tooth);
    ImagePair images = before.timePoint.resamplePair(after.timePoint, crop, pose);
    ToothAxis axis = ToothAxis.of(tooth);
    Pose inverse = Pose.of(pose.apply(Vec3.ZERO), pose.rotate(Vec3.Y), pose.rotate(Vec3.Z), 1);
    Mesh registered = later.surface().transformTo(inverse);
    return new ToothRegion(mask, axis)
        .findTruncation(images)
        .map(flaw -> RegisteredTooth.ofFlaw(tooth.fdi(), flaw))
        .orElse(
            new RegisteredTooth(
                tooth.fdi(),
                List.of(new SurfacePair(earlier.surface(), registered, axis.direction(), null)),
                images,
                null));
  }
}
