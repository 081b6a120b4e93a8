# Tooth detection and FDI numbering at 1 mm, then fine segmentation of each tooth.
format: 1
title: Detects, numbers and segments the teeth of a CBCT volume
inputs:
  volume: [detections.volume, labels.volume]
outputs:
  labels: labels
  detections: detections
nodes:
  detections: {use: cbct.detect}
  labels:     {use: cbct.refine, in: {detections: detections}}
