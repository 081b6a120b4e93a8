# Segments the incisors of CBCT pairs, and measures and grades their root resorption.
# On the first node set t0 and t1, or table, or folder. Set model on before and on after.
format: 1
nodes:
  pairs:  {use: read.pairs}
  before: {use: swinunetr.segment, in: {volume: pairs.t0}}
  after:  {use: swinunetr.segment, in: {volume: pairs.t1}}
  roots:
    use: toothlm.resorption
    in: {t0: before, t1: after, t0_volume: pairs.t0, t1_volume: pairs.t1}
    teeth: [11, 12, 21, 22, 31, 32, 41, 42]
  grades: {use: toothlm.report, in: {resorption: roots}}
  report: {use: report.html, in: {scores: grades}}
