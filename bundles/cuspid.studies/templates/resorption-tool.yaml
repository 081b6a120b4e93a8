# Segments CBCT pairs with a program that you registered by `cuspid tools add`, and grades root resorption.
# On the first node set t0 and t1, or table, or folder. Set tool on before and on after.
format: 1
nodes:
  pairs:  {use: read.pairs}
  before: {use: external.outline, in: {volume: pairs.t0}}
  after:  {use: external.outline, in: {volume: pairs.t1}}
  roots:
    use: toothlm.resorption
    in: {t0: before, t1: after, t0_volume: pairs.t0, t1_volume: pairs.t1}
  grades: {use: toothlm.report, in: {resorption: roots}}
  report: {use: report.html, in: {scores: grades}}
