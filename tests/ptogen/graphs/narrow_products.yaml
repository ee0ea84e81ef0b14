name: narrow_products
inputs:
  - {name: u, dtype: u8, shape: [M, 301]}
  - {name: q, dtype: i8, shape: [N, 301]}
  - {name: a, dtype: bf16, shape: [M, 301]}
  - {name: b, dtype: bf16, shape: [301, N]}
  - {name: bias, dtype: bf16, shape: [N]}
ops:
  - {op: matmul, in: [u, q], out: whole, transpose_b: true}
  - {op: matmul, in: [a, b, bias], out: rounded, activation: relu}
outputs: [whole, rounded]
