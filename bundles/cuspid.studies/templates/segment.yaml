# Segments and numbers the teeth of intraoral scans.
# On the first node, set files: [a.stl, b.ply] or folder: clinic.
format: 1
nodes:
  scans: {use: read.scans}
  teeth: {use: teeth.segment, in: {scan: scans}}
  files: {use: write.labels, in: {labels: teeth}}
