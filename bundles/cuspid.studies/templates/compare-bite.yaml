# Compares the shipped CNN with the measured diagnosis, on held-out virtual patients.
# For your own graded pairs, make the first node {use: read.bites, folder: clinic}. The CNN, which
# was trained only on simulated bites, is then scored but issues no class.
format: 1
nodes:
  pairs:    {use: simulate.patients, patients: 40, seed: 9001, resolution: 0.5}
  upper:    {use: teeth.segment, in: {scan: pairs.upper}}
  lower:    {use: teeth.segment, in: {scan: pairs.lower}}
  bite:     {use: bite.align, in: {upper: upper.scan, lower: lower.scan, upper_labels: upper, lower_labels: lower}}
  measured: {use: occlusion.measure, in: {bite: bite}}
  cnn:      {use: multihead.classify, in: {bite: bite}, model: bite-simulated}
  scores:   {use: evaluate.bites, in: {reference: pairs.classes, bite: bite, candidates: [measured, cnn]}}
  looks:    {use: multihead.explain, in: {bite: bite}, model: bite-simulated, cases: 1}
  report:   {use: report.html, in: {scores: [scores, looks]}}
