# Measures teeth with their roots. On the first node, set files: [11.ply, labels.nii.gz].
format: 1
nodes:
  teeth:   {use: read.teeth}
  lengths: {use: toothlm.length, in: {teeth: teeth}}
  list:    {use: toothlm.list, in: {lengths: lengths}}
