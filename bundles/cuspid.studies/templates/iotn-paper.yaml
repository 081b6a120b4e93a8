# Trains the aesthetic network four times, and scores it as in the paper's Table 2.
# Set files and table on the first node. Run `cuspid models pull resnet34` first for ImageNet weights.
# The test set is 20% of the patients, and the validation set 5% of the rest. The paper states no optimiser,
# learning rate or number of epochs.
format: 1
nodes:
  photos:   {use: read.photos}
  examples: {use: iotn.examples, in: {photo: photos, grade: photos.grade, overjet: photos.overjet}}
  network:
    use: iotn.train
    in: {examples: examples}
    weights: imagenet
    classes: {sweep: [grades, binary, ternary]}
    epochs: &epochs 30
    batch: &batch 16
    learning_rate: &rate 0.0003
    folds: &folds 20
  photo-network:
    use: iotn.train
    in: {examples: examples}
    weights: imagenet
    overjet: false
    epochs: *epochs
    batch: *batch
    learning_rate: *rate
    folds: *folds
  with-overjet:    {use: iotn.grade, in: {photo: examples.photo, overjet: examples.overjet, model: network}}
  without-overjet: {use: iotn.grade, in: {photo: examples.photo, model: photo-network}}
  scores:
    use: iotn.evaluate
    in: {reference: examples, candidates: [with-overjet, without-overjet], evidence: with-overjet.evidence}
    held_out: true
  report: {use: report.html, in: {scores: scores}}
