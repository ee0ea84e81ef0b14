# Each product takes in what prepares its b and what finishes its sums.
name: folds
inputs:
  - {name: x, dtype: f32, shape: [2, M, K]}
  - {name: w, dtype: f32, shape: [N, K]}
  - {name: h, dtype: bf16, shape: [N, K]}
  - {name: g, dtype: f16, shape: [K, N]}
  - {name: bias, dtype: f32, shape: [N]}
ops:
  - {op: transpose, in: w, out: wt}
  - {op: matmul, in: [x, wt], out: p}
  - {op: add, in: [bias, p], out: biased}
  - {op: relu, in: biased, out: dense}

  - {op: cast, in: h, out: wide, dtype: f32}
  - {op: transpose, in: wide, out: ht}
  - {op: matmul, in: [x, ht], out: q}
  - {op: add, in: [q, dense], out: residual}

  - {op: matmul, in: [x, g], out: r}
  - {op: silu, in: r, out: gated}

  - {op: matmul, in: [x, h, bias], out: scoped, transpose_b: true, activation: relu, scope: 1}
outputs: [dense, residual, gated, scoped]
