# Writes virtual patients, with their ground truth.
# Traits that are not set on the first node, such as overjet: 7 or missing: [36], are sampled per patient.
format: 1
nodes:
  patients: {use: simulate.patients, patients: 6, seed: 1}
  records:  {use: simulate.write, in: {patient: patients}}
  truth:    {use: simulate.truth, in: {truth: records}}
