# The first row has min(1, T) rows, and the first column min(1, N) columns. Both broadcast.
name: first_row
inputs: [{name: x, dtype: f32, shape: [T, N]}]
ops:
  - {op: view, in: x, out: row, shape: [1, N]}
  - {op: view, in: x, out: column, shape: [T, 1], offset: [0, 1]}
  - {op: sub, in: [x, row], out: changes}
  - {op: mul, in: [column, x], out: scaled}
  - {op: view, in: x, out: a, shape: [4, N], offset: [1, 0]}
  - {op: view, in: a, out: b, shape: [2, N], offset: [1, 0]}
  - {op: reduce_sum, in: b, out: later, axis: 0}
outputs: [changes, scaled, later]
