# Trains the five networks behind `cuspid segment` on labelled scans, as the shipped ones were.
# Set folder on the first node. The model card texts describe 3D-IOSSeg: change them for other data.
# It takes about 90 minutes of one core. Each model is written to the output directory, under its node's name.
format: 1
nodes:
  scans: {use: read.scans}
  scan-pose:
    use: orient.train_pose
    in: {labels: scans.labels}
    epochs: 80
    passes: 4
    batch: 8
    folds: 7
    seed: 4
    data: &data "3D-IOSSeg, training split: Li et al., Comput Biol Med 168:107821 (2024)"
    excludes: &excludes [primary teeth, brackets and other appliances, prepared teeth and scan bodies, jaws without teeth]
    terms: &terms For research and teaching. Cite 3D-IOSSeg, whose authors state no licence.
  crown-finder:
    use: orient.train_crowns
    in: {labels: scans.labels}
    epochs: 110
    passes: 4
    batch: 8
    folds: 7
    seed: 4
    data: *data
    excludes: *excludes
    terms: *terms
  tooth-locator:
    use: yolo.train
    in: {labels: scans.labels}
    class_gain: 1.5
    epochs: 130
    passes: 4
    batch: 8
    learning_rate: 0.004
    folds: 7
    seed: 4
    data: *data
    excludes: *excludes
    terms: *terms
  tooth-segmenter:
    use: unet.train
    in: {labels: scans.labels}
    epochs: 70
    passes: 4
    learning_rate: 0.005
    folds: 7
    seed: 4
    data: *data
    excludes: *excludes
    terms: *terms
  tooth-shape:
    use: teeth.train_shapes
    in: {labels: scans.labels}
    epochs: 50
    passes: 4
    folds: 7
    seed: 4
    data: *data
    excludes: *excludes
    terms: *terms
