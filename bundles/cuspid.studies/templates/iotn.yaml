# The Index of Orthodontic Treatment Need. Keep the parts that you have, and delete the others
# with their wires. The parts are joined by case id.
format: 1
nodes:
  # Manual measurements.
  typed:     {use: iotn.measurements}
  # Scans in occlusion.
  scans:     {use: read.bites}
  upper:     {use: teeth.segment, in: {scan: scans.upper}}
  lower:     {use: teeth.segment, in: {scan: scans.lower}}
  bite:      {use: bite.align, in: {upper: upper.scan, lower: lower.scan, upper_labels: upper, lower_labels: lower}}
  measures:  {use: occlusion.measure, in: {bite: bite}}
  traits:    {use: iotn.bite, in: {measures: measures.measures, landmarks: measures.landmarks, reported: typed}}
  # Photographs, and a model from iotn.train.
  photos:    {use: read.photos}
  aesthetic: {use: iotn.grade, in: {photo: photos, overjet: photos.overjet, measured: traits.overjet}}
  # The index.
  need:      {use: iotn.need, in: {examination: [traits, typed], grade: aesthetic, photo: photos, evidence: aesthetic.evidence}}
  report:    {use: report.html, in: {scores: need}}
