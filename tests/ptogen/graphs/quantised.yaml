# The same weights and scales are read in four ways.
name: quantised
inputs:
  - {name: x, dtype: f32, shape: [M, 480]}
  - {name: q, dtype: i8, shape: [N, 15, 32]}
  - {name: d, dtype: f16, shape: [N, 15, 1]}
ops:
  # [N][K] in groups of 32, as the library takes them
  - {op: cast, in: q, out: q1, dtype: f32}
  - {op: cast, in: d, out: d1, dtype: f32}
  - {op: mul, in: [q1, d1], out: m1}
  - {op: reshape, in: m1, out: w1, shape: [N, 480]}
  - {op: transpose, in: w1, out: t1}
  - {op: matmul, in: [x, t1], out: blocks}

  # [K][N] in groups of 96
  - {op: reshape, in: q, out: q2, shape: [5, 96, N]}
  - {op: reshape, in: d, out: planes, shape: [15, 1, N]}
  - {op: view, in: planes, out: d2, shape: [5, 1, N]}
  - {op: cast, in: q2, out: f2, dtype: f32}
  - {op: cast, in: d2, out: s2, dtype: f32}
  - {op: mul, in: [s2, f2], out: m2}
  - {op: reshape, in: m2, out: w2, shape: [480, N]}
  - {op: matmul, in: [x, w2], out: groups}

  # [N][K] with a scale for each row, and [K][N] with one for each column
  - {op: reshape, in: d, out: flat, shape: [15 * N]}
  - {op: view, in: flat, out: d3, shape: [N], valid: [N]}
  - {op: reshape, in: d3, out: column, shape: [N, 1]}
  - {op: reshape, in: q, out: q3, shape: [N, 480]}
  - {op: matmul, in: [x, q3, column], out: rows, transpose_b: true, activation: relu}

  - {op: reshape, in: q, out: q4, shape: [480, N]}
  - {op: cast, in: q4, out: f4, dtype: f32}
  - {op: cast, in: d3, out: s4, dtype: f32}
  - {op: mul, in: [f4, s4], out: w4}
  - {op: matmul, in: [x, w4], out: columns}
outputs: [blocks, groups, rows, columns]
