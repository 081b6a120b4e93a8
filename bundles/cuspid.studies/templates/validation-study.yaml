# Runs segmenters on labelled scans, scores them against the labels, and writes a report.
# On the first node, set folder: clinic. Add cases: cases.csv for patients and subgroups.
format: 1
nodes:
  scans:     {use: read.scans, prefer_labelled: true}
  ours:      {use: teeth.segment, in: {scan: scans}}
  classical: {use: classical.segment, in: {scan: ours.scan}}
  # To add to candidates below: a program that `cuspid tools add` has registered, or its existing results.
  # vendor:  {use: external.segment, in: {scan: scans}, tool: vendor-1.0.7}
  # export:  {use: external.results, in: {scan: scans}, folder: exports}
  # To add to reference below, as second.labels: another annotator.
  # second:  {use: read.scans, folder: second-annotator, prefer_labelled: true}
  scores:    {use: evaluate.teeth, in: {reference: [scans.labels], candidates: [ours, classical]}}
  report:    {use: report.html, in: {scores: scores}}
