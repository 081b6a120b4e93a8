# Trains Swin-UNETR, UNETR and the 3D U-Net alike, and compares them and the bundled model on labelled
# CBCT by DSC, IoU and ASSD, with saliency maps, as Yang et al. do. All get the same detections.
# Set folder on maps (for training) and on volumes (for scoring). With a GPU, set device: cuda on network.
format: 1
title: Fine segmenters on CBCT
nodes:
  maps: {use: read.label_maps}
  network:
    use: cbct.train_refiner
    in: {labels: maps}
    architecture: {sweep: [swin-unetr, unetr, unet]}
    patch: [64, 64, 64]
    epochs: 50
    passes: 4
    batch: 4
    optimizer: muon
    learning_rate: 0.003
    schedule: linear
    folds: 10
  volumes:    {use: read.volumes}
  detections: {use: cbct.detect, in: {volume: volumes}}
  bundled:    {use: cbct.refine, in: {volume: volumes, detections: detections}}
  trained:    {use: cbct.refine, in: {volume: volumes, detections: detections, model: network}}
  saliency:   {use: cbct.saliency, in: {volume: volumes, detections: detections, model: network}}
  scores:
    use: evaluate.volumes
    in: {reference: volumes.labels, volume: volumes, candidates: [bundled, trained]}
    teeth: [11, 12, 13, 14, 15, 16, 17, 18, 21, 22, 23, 24, 25, 26, 27, 28,
            31, 32, 33, 34, 35, 36, 37, 38, 41, 42, 43, 44, 45, 46, 47, 48]
  report: {use: report.html, in: {scores: [scores, saliency]}}
