# Its tile fits the stack once it has only one row.
name: wide
inputs: [{name: x, dtype: f32, shape: [T, 8192]}]
ops:
  - {op: abs, in: x, out: sizes}
  - {op: reduce_max, in: sizes, out: largest, axis: 1, keepdims: true}
  - {op: sub, in: [sizes, largest], out: y}
outputs: [y]
