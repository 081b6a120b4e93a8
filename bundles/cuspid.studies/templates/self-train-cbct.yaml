# Segments volumes, and fine-tunes the models on the confident teeth. Set folder on volumes.
# A volume that has a label map uses that instead, and can then score the result.
format: 1
nodes:
  volumes: {use: read.volumes}
  drafts:  {use: cbct.segment, in: {volume: volumes}}
  detector:
    use: cbct.train_detector
    in: {labels: [volumes.labels, drafts], volume: volumes.volume, detections: drafts.detections}
    start: cbct-detector
    epochs: 20
    passes: 8
    batch: 2
    optimizer: muon
    learning_rate: 0.0005
    schedule: linear
  refiner:
    use: cbct.train_refiner
    in: {labels: [volumes.labels, drafts], volume: volumes.volume, detections: drafts.detections}
    start: cbct-unet
    epochs: 20
    passes: 8
    batch: 4
    optimizer: muon
    learning_rate: 0.0005
    schedule: linear
