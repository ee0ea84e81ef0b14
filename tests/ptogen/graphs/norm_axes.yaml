# A weight with the extent of the normalised axis lies along it; any other broadcasts.
name: norm_axes
inputs:
  - {name: x, dtype: f32, shape: [2, 2]}
  - {name: w, dtype: f32, shape: [2]}
ops:
  - {op: rmsnorm, in: [x, w], out: along, axis: 0, epsilon: 0}
  - {op: reshape, in: w, out: row, shape: [1, 2]}
  - {op: layernorm, in: [x, row, w], out: across, axis: 0, epsilon: 0}
outputs: [along, across]
