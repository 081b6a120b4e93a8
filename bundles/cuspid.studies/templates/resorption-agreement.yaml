# Compares root lengths, losses and grades with manual measurements.
# Set table or folder on the first node, and manual (and perhaps clinicians) on agreement.
# To see how much of the error comes from segmentation, add a second read.pairs and
# toothlm.resorption for the reference segmentations, and wire the latter to agreement's reference.
format: 1
nodes:
  pairs:     {use: read.pairs}
  roots:     {use: toothlm.resorption, in: {t0: pairs.t0_labels, t1: pairs.t1_labels}}
  agreement: {use: toothlm.agreement, in: {resorption: roots}}
  grades:    {use: toothlm.report, in: {resorption: roots}}
  report:    {use: report.html, in: {scores: [agreement, grades]}}
