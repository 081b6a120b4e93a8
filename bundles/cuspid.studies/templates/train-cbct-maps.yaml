# Trains the detector and the fine segmenter from scratch, on synthetic grey values. Set folder on maps.
# To fine-tune instead, set start to cbct-detector and cbct-unet. With a GPU, set device: cuda.
format: 1
nodes:
  maps: {use: read.label_maps}
  detector:
    use: cbct.train_detector
    in: {labels: maps}
    epochs: 50
    passes: 4
    batch: 2
    optimizer: muon
    learning_rate: 0.003
    schedule: linear
    folds: 10
  refiner:
    use: cbct.train_refiner
    in: {labels: maps}
    epochs: 50
    passes: 4
    batch: 4
    optimizer: muon
    learning_rate: 0.003
    schedule: linear
    folds: 10
