# At S = 32768 its workspace is 4 GiB.
name: huge
inputs: [{name: a, dtype: f32, shape: [S, 2]}, {name: b, dtype: f32, shape: [2, S]}]
ops:
  - {op: matmul, in: [a, b], out: scores}
  - {op: reduce_max, in: scores, out: y, axis: 1}
outputs: [y]
