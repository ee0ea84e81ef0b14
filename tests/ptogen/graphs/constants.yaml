# Constants as a factor, as the start of a sum, as an offset and as outputs.
name: constants
inputs: [{name: x, dtype: f32, shape: [1, 2]}]
ops:
  - {op: constant, out: w, dtype: f32, shape: [2, 2], values: [[1, 2], [3, -4]]}
  - {op: constant, out: start, dtype: f32, shape: [2, 2], values: [1, 2, 3, -4]}
  - {op: constant, out: row, dtype: u8, shape: [], values: 1}
  - {op: constant, out: halves, dtype: bf16, shape: [3], values: [0.1, -.inf, -0.0]}
  - {op: constant, out: extremes, dtype: i64, shape: [2], values: [-9223372036854775808, 9223372036854775807]}
  - {op: constant, out: tiny, dtype: f64, shape: [], values: 1.2345678901234567e-300}
  - {op: matmul, in: [x, w], out: y}
  - {op: atomic_rmw, in: [start, x], out: updated}
  - {op: view, in: w, out: picked, shape: [1, 2], offset: ["row[]", 0], valid: [1, 2]}
outputs: [y, updated, picked, halves, extremes, tiny]
