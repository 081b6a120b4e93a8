# Classifies pairs of scans with a multi-head CNN that you trained, and renders its saliency maps.
# Set folder (or upper and lower) on the first node, and model on cnn and on looks.
format: 1
nodes:
  pairs:  {use: read.bites}
  upper:  {use: scan.orient, in: {scan: pairs.upper}}
  lower:  {use: scan.orient, in: {scan: pairs.lower}}
  bite:   {use: bite.align, in: {upper: upper, lower: lower}}
  cnn:    {use: multihead.classify, in: {bite: bite}}
  table:  {use: write.diagnoses, in: {diagnosis: cnn}}
  looks:  {use: multihead.explain, in: {bite: bite}}
  report: {use: report.html, in: {scores: looks}}
