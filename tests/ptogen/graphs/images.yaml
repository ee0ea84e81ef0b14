name: images
inputs:
  - {name: x, dtype: f32, shape: [N, 3, L]}
  - {name: w, dtype: f32, shape: [5, 3, 2]}
  - {name: bias, dtype: f32, shape: [5]}
  - {name: residual, dtype: f32, shape: [N, 5, L]}
  - {name: bytes, dtype: u8, shape: [1, 4, 400]}
  - {name: filters, dtype: i8, shape: [2, 200, 3]}
  - {name: zeros, dtype: i8, shape: [2]}
ops:
  - {op: conv, in: [x, w, bias, residual], out: y, dilations: 2, pads: [2, 0], min: -3, max: 2, activation: tanh}
  - {op: constant, out: zero, dtype: u8, shape: [], values: 1}
  - {op: conv_integer, in: [bytes, filters, zero, zeros], out: sums, groups: 2, pads: [0, 1], channels_last: true}
outputs: [y, sums]
