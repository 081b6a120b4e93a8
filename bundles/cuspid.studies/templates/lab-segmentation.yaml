# Lab 1, how a scan is segmented: docs/labs/segmentation.md.
# One virtual patient, who lacks a premolar, goes through each stage of the networks.
format: 1
title: How a scan is segmented
nodes:
  scans:     {use: simulate.scans, patients: 1, seed: 101, crowding: 5, missing: [15], resolution: 0.45}
  numbered:  {use: teeth.segment, in: {scan: scans}}
  classical: {use: classical.segment, in: {scan: numbered.scan}}
  # To add to candidates below: your own labels, from another program.
  # mine:    {use: external.results, in: {scan: scans}, folder: my-labels}
  scores:    {use: evaluate.teeth, in: {reference: [scans.labels], candidates: [numbered, numbered.outlines, classical]}}
  report:    {use: report.html, in: {scores: scores}}
