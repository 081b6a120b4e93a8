# Trains the aesthetic network on four sample sizes: plain, augmented, and augmented with up-sampling.
# Set files and table on the first node. All twelve models are scored on the same patients.
format: 1
nodes:
  photos:   {use: read.photos}
  examples: {use: iotn.examples, in: {photo: photos, grade: photos.grade, overjet: photos.overjet}}
  plain-network:
    use: iotn.train
    in: {examples: examples}
    weights: imagenet
    share: {sweep: [0.25, 0.5, 0.75, 1]}
    augment: false
    upsample: false
    epochs: &epochs 30
    batch: &batch 16
    learning_rate: &rate 0.0003
    folds: &folds 20
  network:
    use: iotn.train
    in: {examples: examples}
    weights: imagenet
    share: {sweep: [0.25, 0.5, 0.75, 1]}
    upsample: {sweep: [false, true]}
    epochs: *epochs
    batch: *batch
    learning_rate: *rate
    folds: *folds
  plain:     {use: iotn.grade, in: {photo: examples.photo, overjet: examples.overjet, model: plain-network}}
  augmented: {use: iotn.grade, in: {photo: examples.photo, overjet: examples.overjet, model: network}}
  scores:    {use: iotn.evaluate, in: {reference: examples, candidates: [plain, augmented]}, held_out: true}
  report:    {use: report.html, in: {scores: scores}}
