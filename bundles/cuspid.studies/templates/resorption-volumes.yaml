# Measures and grades root resorption from the grey values of CBCT pairs.
# On the first node set t0 and t1, or table, or folder. On roots, teeth: [] measures every tooth.
format: 1
nodes:
  pairs:  {use: read.pairs}
  before: {use: cbct.detect, in: {volume: pairs.t0}}
  after:  {use: cbct.detect, in: {volume: pairs.t1}}
  roots:
    use: cbct.register
    in: {t0: pairs.t0, t1: pairs.t1, t0_detections: before, t1_detections: after}
    teeth: [11, 12, 21, 22, 31, 32, 41, 42]
  losses: {use: toothlm.grade, in: {registered: roots}}
  grades: {use: toothlm.report, in: {resorption: losses}}
  report: {use: report.html, in: {scores: grades}}
