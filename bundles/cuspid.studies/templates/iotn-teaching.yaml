# Trains a compact aesthetic network on virtual patients' photographs, and scores it on held-out ones.
# Their grades come from a synthetic rule, which the report states. THIS IS NO CLINICAL GRADE, and the
# model refuses to grade real patients.
format: 1
nodes:
  patients: {use: simulate.patients, patients: 500, seed: 1, photo_width: 192}
  rule:     {use: iotn.teaching_rule, in: {measures: patients.measures}}
  examples: {use: iotn.examples, in: {photo: patients.photo, grade: rule, overjet: rule.overjet}, size: 144}
  teaching-grader:
    use: iotn.train
    in: {examples: examples}
    backbone: compact
    width: 144
    height: 96
    mirror: true
    filter_chance: 0.2
    epochs: 30
    batch: 16
    learning_rate: 0.002
    folds: 8
    data: Virtual patients, graded by the teaching rule
    excludes: [real patients]
    terms: For teaching. It gives no clinical grade.
  network: {use: iotn.grade, in: {photo: examples.photo, overjet: examples.overjet, model: teaching-grader}}
  scores:  {use: iotn.evaluate, in: {reference: examples, candidates: [network], evidence: network.evidence}, held_out: true}
  report:  {use: report.html, in: {scores: scores}}
