# Lab 4, measuring resorption: docs/labs/resorption.md.
# The incisors of three virtual patients are measured from their ground-truth labels, before and after treatment.
format: 1
title: Measuring resorption
nodes:
  pairs:     {use: simulate.pairs, patients: 3, seed: 104, tooth_loss: 0, voxel: 0.3}
  roots:
    use: toothlm.resorption
    in: {t0: pairs.t0_labels, t1: pairs.t1_labels}
    teeth: [11, 12, 21, 22, 31, 32, 41, 42]
  grades:    {use: toothlm.report, in: {resorption: roots}}
  # For your own measurements, add manual: my-lengths.csv.
  agreement: {use: toothlm.agreement, in: {resorption: roots, truth: pairs.truth}}
  report:    {use: report.html, in: {scores: [grades, agreement]}}
