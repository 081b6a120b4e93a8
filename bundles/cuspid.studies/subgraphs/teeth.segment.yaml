# Pose estimation, tooth detection, crown segmentation and FDI numbering of one jaw.
format: 1
title: Orients a scan, then detects, segments and numbers its teeth
inputs:
  scan: upright.scan
outputs:
  labels: teeth
  scan: upright
  boxes: boxes
  outlines: outlines
nodes:
  upright:  {use: scan.orient}
  boxes:    {use: yolo.locate, in: {scan: upright}}
  outlines: {use: unet.segment, in: {scan: upright, boxes: boxes}}
  teeth:    {use: teeth.number, in: {labels: outlines, boxes: boxes}}
