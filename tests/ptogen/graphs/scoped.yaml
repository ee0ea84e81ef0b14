# One nest with two tiles of whole rows, which no smaller tile can fit on the stack.
name: scoped
inputs:
  - {name: x, dtype: f32, shape: [T, 4]}
  - {name: u, dtype: f32, shape: [4, 8192]}
  - {name: v, dtype: f32, shape: [4, 8192]}
ops:
  - {op: matmul, in: [x, u], out: p, scope: 1}
  - {op: matmul, in: [x, v], out: q, scope: 1}
  - {op: reduce_max, in: p, out: largest, axis: 1, keepdims: true, scope: 1}
  - {op: sub, in: [p, largest], out: lowered, scope: 1}
  - {op: add, in: [lowered, q], out: y, scope: 1}
outputs: [y]
