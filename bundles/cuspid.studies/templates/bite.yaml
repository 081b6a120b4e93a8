# Measures and classifies an occlusion, and draws each measure on the teeth.
# On the first node, set upper: a.stl, lower: b.stl for one pair, or folder: clinic for a cohort.
format: 1
nodes:
  scans:    {use: read.bites}
  upper:    {use: teeth.segment, in: {scan: scans.upper}}
  lower:    {use: teeth.segment, in: {scan: scans.lower}}
  bite:     {use: bite.align, in: {upper: upper.scan, lower: lower.scan, upper_labels: upper, lower_labels: lower}}
  measures: {use: occlusion.measure, in: {bite: bite}}
  contacts: {use: occlusion.contacts, in: {bite: bite}}
  findings: {use: occlusion.report, in: {analysis: measures.analysis, bite: bite, contacts: contacts}}
  report:   {use: report.html, in: {scores: findings}}
