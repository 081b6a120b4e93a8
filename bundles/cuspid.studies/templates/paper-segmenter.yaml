# The transparent method of Adabdokht et al. 2026 at its own sizes and schedules. No weights ship for it.
# Set folder on training (labelled scans) and on scans (the scans to segment).
# Training needs a GPU: set device on both training nodes.
format: 1
nodes:
  training: {use: read.scans}
  locator:
    use: yolo.train
    in: {labels: training.labels}
    width: 0.5
    max_channels: 1024
    view: voxels
    image: 640
    augmentation: paper
    epochs: 60
    passes: 3
    batch: 16
    optimizer: adam
    learning_rate: 0.01
    weight_decay: 0.0005
    schedule: linear
    patience: 5
  segmenter:
    use: unet.train
    in: {labels: training.labels}
    preset: paper
    teeth: 1
    epochs: 30
    passes: 12
    batch: 4
    optimizer: adam
    learning_rate: 0.001
    weight_decay: 0
    schedule: constant
    warm_up: 0
    patience: 5
    augment: false
  crops:   {use: unet.export_crops, in: {labels: training.labels}}
  scans:   {use: read.scans}
  upright: {use: scan.orient, in: {scan: scans}}
  boxes:   {use: yolo.locate, in: {scan: upright, model: locator}, margin: 0.65, overlap: 0.7}
  table:   {use: yolo.boxes, in: {boxes: boxes}}
  teeth:   {use: unet.segment, in: {scan: upright, boxes: boxes, model: segmenter}}
  files:   {use: write.labels, in: {labels: teeth}}
