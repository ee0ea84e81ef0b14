# Products that need no workspace, at any size.
name: products
inputs:
  - {name: a, dtype: f32, shape: [M, K]}
  - {name: b, dtype: f32, shape: [K, N]}
  - {name: p, dtype: i8, shape: [2, 40, 600]}
  - {name: q, dtype: i8, shape: [600, 520]}
ops:
  - {op: matmul, in: [a, b], out: c}
  - {op: matmul, in: [p, q], out: r}
outputs: [c, r]
