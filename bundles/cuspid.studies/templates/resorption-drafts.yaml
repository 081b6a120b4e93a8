# The first step for a cohort of DICOM exports without labels; resorption-cohort is the second.
# Set table (patient, t0, t1) on the first node.
# Correct some of the PATIENT_T0.draft.nii.gz in ITK-SNAP or 3D Slicer, and save each beside its
# volume as PATIENT_T0.labels.nii.gz. A draft that keeps its name is never read as ground truth.
format: 1
nodes:
  pairs:  {use: read.pairs}
  before: {use: cbct.segment, in: {volume: pairs.t0}}
  after:  {use: cbct.segment, in: {volume: pairs.t1}}
  files:  {use: write.pairs, in: {t0: pairs.t0, t1: pairs.t1, t0_labels: before, t1_labels: after}}
