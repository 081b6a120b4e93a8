# Writes a random CBCT volume for each label map. Set folder on maps.
format: 1
nodes:
  maps:    {use: read.label_maps}
  volumes: {use: cbct.synthesize, in: {labels: maps}, write: true}
