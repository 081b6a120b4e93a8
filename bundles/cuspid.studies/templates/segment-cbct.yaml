# Segments and numbers the teeth of CBCT volumes.
# On the first node, set files: [a.nii.gz, dicom/b] or folder: clinic.
format: 1
nodes:
  volumes: {use: read.volumes}
  teeth:   {use: cbct.segment, in: {volume: volumes}}
  files:   {use: cbct.write, in: {volume: volumes, labels: teeth, detections: teeth.detections}}
