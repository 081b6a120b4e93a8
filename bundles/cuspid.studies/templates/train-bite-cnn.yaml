# Trains the compact multi-head CNN as the shipped model bite-simulated was: on virtual patients, and
# on real arches in synthetic occlusions. Set folder on the first node to pairs of labelled arches, such
# as 3D-IOSSeg's training split, or delete the first four nodes. The model issues no class for a real bite.
format: 1
nodes:
  arches: {use: read.bites}
  closed: {use: simulate.articulate, in: {upper_labels: arches.upper_labels, lower_labels: arches.lower_labels}}
  points: {use: occlusion.measure, in: {bite: closed}}
  arch-views:
    use: multihead.examples
    in: {bite: closed, landmarks: points.landmarks}
    width: 160
    height: 64
    views: [front, right, left]
    relations: 6
    spread: 1.4
  patients: {use: simulate.patients, patients: 360, seed: 7001, resolution: 0.8}
  bite:
    use: bite.align
    in: {upper: patients.upper, lower: patients.lower, upper_labels: patients.upper_labels, lower_labels: patients.lower_labels}
  views:
    use: multihead.examples
    in: {bite: bite, classes: patients.classes, landmarks: patients.landmarks}
    width: 160
    height: 64
    views: [front, right, left]
    relations: 6
  bite-simulated:
    use: multihead.train
    in: {examples: [views, arch-views]}
    backbone: compact
    transverse: [front, right, left]
    midline: [front]
    strips: 5
    hidden: 64
    measure_weight: 1
    rotation: 2
    zoom: 0.03
    shift: 0.02
    light: 0.1
    noise: 0.01
    epochs: 22
    batch: 12
    at_once: 12
    learning_rate: 0.003
    warm_up: 0.05
    folds: 10
    test_fold: false
    data: "Virtual patients, and arches of 3D-IOSSeg's training split in made-up bites: Li et al., Comput Biol Med 168:107821 (2024)"
    excludes: [real bites]
    terms: For research and teaching. Cite 3D-IOSSeg, whose authors state no licence.
