# Validates occlusal measurements against the ground truth of virtual patients, in millimetres and in classes.
# It measures twice: on the predicted segmentation, and on the ground-truth labels, which isolates the landmark error.
format: 1
nodes:
  patients:      {use: simulate.patients, patients: 60, seed: 2027, resolution: 0.4}
  upper:         {use: teeth.segment, in: {scan: patients.upper}}
  lower:         {use: teeth.segment, in: {scan: patients.lower}}
  bite:          {use: bite.align, in: {upper: upper.scan, lower: lower.scan, upper_labels: upper, lower_labels: lower}}
  segmented:     {use: occlusion.measure, in: {bite: bite}}
  true-bite:     {use: bite.align, in: {upper: patients.upper, lower: patients.lower, upper_labels: patients.upper_labels, lower_labels: patients.lower_labels}}
  true-outlines: {use: occlusion.measure, in: {bite: true-bite}}
  millimetres:   {use: evaluate.measures, in: {reference: patients.landmarks, candidates: [segmented.landmarks, true-outlines.landmarks]}}
  classes:       {use: evaluate.bites, in: {reference: patients.classes, bite: true-bite, candidates: [segmented, true-outlines]}}
  report:        {use: report.html, in: {scores: [millimetres, classes]}}
