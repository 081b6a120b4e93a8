# Lab 5, training a grader and finding its leakage: docs/labs/leakage.md.
# THIS EXPERIMENT HAS A FLAW ON PURPOSE: start your own from iotn-teaching. Its grades come from a
# synthetic rule, and are no clinical grades.
format: 1
title: Training a grader and finding its leakage
nodes:
  archive:      {use: simulate.photos, patients: 24, takes: 8, seed: 105, patient_ids: false, photo_width: 96}
  rule:         {use: iotn.teaching_rule, in: {measures: archive.measures}}
  examples:     {use: iotn.examples, in: {photo: archive, grade: rule, overjet: rule.overjet}}
  grader:
    use: iotn.train
    in: {examples: examples}
    backbone: compact
    width: 96
    height: 64
    filter_chance: 0
    upsample: false
    epochs: 40
    batch: 16
    learning_rate: 0.002
    folds: 8
    data: Virtual patients, graded by the teaching rule
    excludes: [real patients]
    terms: For teaching. It gives no clinical grade.
  on-archive:   {use: iotn.grade, in: {photo: examples.photo, overjet: examples.overjet, model: grader}}
  test-part:    {use: iotn.evaluate, in: {reference: examples, candidates: [on-archive]}, held_out: true}
  # New patients, with one photograph each.
  clinic:       {use: simulate.photos, patients: 40, seed: 205, photo_width: 96}
  new-rule:     {use: iotn.teaching_rule, in: {measures: clinic.measures}}
  new-examples: {use: iotn.examples, in: {photo: clinic, grade: new-rule, overjet: new-rule.overjet}}
  in-clinic:    {use: iotn.grade, in: {photo: new-examples.photo, overjet: new-examples.overjet, model: grader}}
  new-patients: {use: iotn.evaluate, in: {reference: new-examples, candidates: [in-clinic], evidence: in-clinic.evidence}}
  report:       {use: report.html, in: {scores: [test-part, new-patients]}}
