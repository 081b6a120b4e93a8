# The validation study on six virtual patients: our networks against the classical method.
# For your own labelled scans, start from the template validation-study.
format: 1
nodes:
  scans:     {use: simulate.scans, patients: 6, seed: 1, resolution: 0.45}
  ours:      {use: teeth.segment, in: {scan: scans}}
  classical: {use: classical.segment, in: {scan: ours.scan}}
  scores:    {use: evaluate.teeth, in: {reference: [scans.labels], candidates: [ours, classical]}}
  report:    {use: report.html, in: {scores: scores}}
