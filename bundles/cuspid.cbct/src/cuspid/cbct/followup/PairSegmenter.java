package cuspid.cbct.followup;

import cuspid.api.Progress;
import cuspid.data.DetectedTooth;
import cuspid.data.Pose;
import cuspid.data.RegisteredTeeth.RegisteredTooth;

/** Segments a registered tooth at both time points. */
interface PairSegmenter {
  /** {@code tooth} was detected at T0, and {@code pose} maps T0's world coordinates to T1's. */
  RegisteredTooth segmentTooth(DetectedTooth tooth, Pose pose, Progress progress);
}
