# Fine-tunes the detector and the fine segmenter on labelled volumes, and on synthetic grey values for
# their label maps. Set folder on volumes. Every tooth of a volume must be labelled.
# To add label maps without grey values, add maps: {use: read.label_maps} and wire labels: [volumes.labels, maps].
format: 1
nodes:
  volumes: {use: read.volumes}
  detector:
    use: cbct.train_detector
    in: {labels: volumes.labels, volume: volumes.volume}
    start: cbct-detector
    epochs: 20
    passes: 8
    batch: 2
    optimizer: muon
    learning_rate: 0.0005
    schedule: linear
    real_fraction: 0.5
  refiner:
    use: cbct.train_refiner
    in: {labels: volumes.labels, volume: volumes.volume}
    start: cbct-unet
    epochs: 20
    passes: 8
    batch: 4
    optimizer: muon
    learning_rate: 0.0005
    schedule: linear
    real_fraction: 0.5
