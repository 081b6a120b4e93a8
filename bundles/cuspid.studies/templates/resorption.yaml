# Measures and grades root resorption from label maps.
# On the first node set t0 and t1 for one patient, or table or folder for a cohort.
format: 1
nodes:
  pairs:  {use: read.pairs}
  roots:  {use: toothlm.resorption, in: {t0: pairs.t0_labels, t1: pairs.t1_labels}}
  grades: {use: toothlm.report, in: {resorption: roots}}
  report: {use: report.html, in: {scores: grades}}
