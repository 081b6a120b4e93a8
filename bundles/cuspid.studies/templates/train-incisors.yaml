# Trains a compact Swin-UNETR on virtual patients, which takes two to three hours of one core.
# Make them with `cuspid simulate --patients 120 --seed 1 --make cbct --out DIR`, and set folder to DIR.
# The model is written to the output directory as incisors. On real CBCT it gives draft labels, but no grade.
format: 1
nodes:
  volumes: {use: read.volumes}
  incisors:
    use: swinunetr.train
    in: {volume: volumes.volume, labels: volumes.labels}
    epochs: 15
    passes: 2
    batch: 2
    folds: 20
    optimizer: muon
    learning_rate: 0.005
    schedule: linear
    data: Simulated CBCT of Cuspid's virtual patients
    excludes: [real patients, primary teeth, metal and motion artefacts]
