# Lab 2, validating a black box: docs/labs/black-box.md.
# Cuspid's networks represent the product under evaluation, and the classical method is the baseline.
format: 1
title: Validating a black box
nodes:
  scans:     {use: simulate.scans, patients: 10, seed: 102, tooth_loss: 0, resolution: 0.6}
  black-box: {use: teeth.segment, in: {scan: scans}}
  baseline:  {use: classical.segment, in: {scan: black-box.scan}}
  scores:    {use: evaluate.teeth, in: {reference: [scans.labels], candidates: [black-box, baseline]}, worst: 2}
  report:    {use: report.html, in: {scores: scores}}
