# Lab 3, reading a bite: docs/labs/bite.md.
# Six virtual patients are classified by measuring, by a network, and by you.
format: 1
title: Reading a bite
nodes:
  patients: {use: simulate.patients, patients: 6, seed: 103, tooth_loss: 0, resolution: 0.45}
  bite:
    use: bite.align
    in: {upper: patients.upper, lower: patients.lower, upper_labels: patients.upper_labels, lower_labels: patients.lower_labels}
  measured: {use: occlusion.measure, in: {bite: bite}}
  drawings: {use: occlusion.report, in: {analysis: measured.analysis, bite: bite}}
  cnn:      {use: multihead.classify, in: {bite: bite}, model: bite-simulated}
  looks:    {use: multihead.explain, in: {bite: bite}, model: bite-simulated, cases: 1, meshes: false}
  # To add to candidates below: your own classes.
  # mine:   {use: read.diagnoses, in: {bite: bite}, table: my-classes.csv}
  scores:   {use: evaluate.bites, in: {reference: patients.classes, bite: bite, candidates: [measured, cnn]}}
  report:   {use: report.html, in: {scores: [drawings, scores, looks]}}
