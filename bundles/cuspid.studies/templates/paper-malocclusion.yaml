# Trains the multi-head CNN with each of the paper's six backbones, and scores them on the same
# held-out 20% of the patients. The report's first table is the paper's Table 2.
# Set folder on the first node: Bits2Bites as published, or any pairs with a table of classes.
# Run `cuspid models pull` for each backbone first. At this size it takes many hours.
format: 1
nodes:
  pairs: {use: read.bites}
  upper: {use: scan.orient, in: {scan: pairs.upper}}
  lower: {use: scan.orient, in: {scan: pairs.lower}}
  bite:  {use: bite.align, in: {upper: upper, lower: lower}}
  views: {use: multihead.examples, in: {bite: bite, classes: pairs.classes}}
  network:
    use: multihead.train
    in: {examples: views}
    backbone: {sweep: [resnet50, vgg16, mobilenet-v2, efficientnet-b3, efficientnet-v2-b3, convnext-tiny]}
    weights: pretrained
    epochs: 150
    patience: 20
    batch: 16
    learning_rate: 0.0003
    weight_decay: 0.004
    schedule: constant
    warm_up: 0
    excludes: [primary teeth, incomplete arches, earlier orthodontic treatment, craniofacial syndromes]
  cnn:    {use: multihead.classify, in: {bite: bite, model: network}}
  scores: {use: evaluate.bites, in: {reference: pairs.classes, bite: bite, candidates: [cnn]}, held_out: true}
  looks:  {use: multihead.explain, in: {bite: bite, model: network}, cases: 1, meshes: false}
  report: {use: report.html, in: {scores: [scores, network.findings, looks]}}
