# Scores existing segmentations against annotators' labels, and compares them.
# Each annotator and each algorithm has a node that reads its directory.
format: 1
nodes:
  annotator-1: {use: read.scans, prefer_labelled: true}
  annotator:   {use: read.scans, prefer_labelled: true}
  candidate:   {use: external.results, in: {scan: annotator-1}}
  scores:      {use: evaluate.teeth, in: {reference: [annotator-1.labels, annotator.labels], candidates: [candidate]}}
  report:      {use: report.html, in: {scores: scores}}
