# Fine-tunes the fine segmenter on the segmentations that you corrected, and grades every patient with it.
# Set folder, on corrected and on pairs, to the output of resorption-drafts.
# At least two patients need corrected labels.
format: 1
nodes:
  corrected: {use: read.volumes}
  tuned:
    use: cbct.train_refiner
    in: {volume: corrected.volume, labels: corrected.labels}
    start: cbct-unet
    epochs: 20
    passes: 8
    batch: 4
    optimizer: muon
    learning_rate: 0.0005
    schedule: linear
    real_fraction: 0.5
    data: Corrected outlines of one group's own CBCT
  pairs:  {use: read.pairs}
  before: {use: cbct.detect, in: {volume: pairs.t0}}
  after:  {use: cbct.detect, in: {volume: pairs.t1}}
  roots:
    use: cbct.register
    in: {t0: pairs.t0, t1: pairs.t1, t0_detections: before, t1_detections: after, model: tuned}
    teeth: [11, 12, 21, 22, 31, 32, 41, 42]
  losses: {use: toothlm.grade, in: {registered: roots}}
  grades: {use: toothlm.report, in: {resorption: losses}}
  report: {use: report.html, in: {scores: grades}}
