# Scores a model end to end, from CBCT to grade, on virtual patients whose true root loss is known.
# For another fine segmenter, set model on roots.
format: 1
title: Incisors on simulated CBCT
nodes:
  pairs:  {use: simulate.pairs, patients: 20, seed: 7}
  before: {use: cbct.detect, in: {volume: pairs.t0}}
  after:  {use: cbct.detect, in: {volume: pairs.t1}}
  roots:
    use: cbct.register
    in: {t0: pairs.t0, t1: pairs.t1, t0_detections: before, t1_detections: after}
    teeth: [11, 12, 21, 22, 31, 32, 41, 42]
  losses: {use: toothlm.grade, in: {registered: roots}}
  exact:
    use: toothlm.resorption
    in: {t0: pairs.t0_labels, t1: pairs.t1_labels}
    teeth: [11, 12, 21, 22, 31, 32, 41, 42]
  agreement: {use: toothlm.agreement, in: {resorption: losses, reference: exact, truth: pairs.truth}}
  grades:    {use: toothlm.report, in: {resorption: losses}}
  report:    {use: report.html, in: {scores: [agreement, grades]}}
