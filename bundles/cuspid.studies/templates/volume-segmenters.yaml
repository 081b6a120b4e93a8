# Trains three networks with equal settings, and compares them on test patients by DSC, IoU and ASSD.
# Set folder on training and on test. Each training takes hours on a CPU.
format: 1
nodes:
  training: {use: read.volumes}
  test:     {use: read.volumes}
  network:
    use: swinunetr.train
    in: {volume: training.volume, labels: training.labels}
    architecture: {sweep: [swin-unetr, unetr, unet]}
    epochs: 14
    passes: 6
    batch: 2
    learning_rate: 0.004
  outlines: {use: swinunetr.segment, in: {volume: test.volume, model: network}}
  saliency: {use: swinunetr.saliency, in: {volume: test.volume, labels: test.labels, model: network}}
  scores:   {use: evaluate.volumes, in: {reference: test.labels, volume: test.volume, candidates: [outlines]}}
  report:   {use: report.html, in: {scores: [scores, saliency]}}
