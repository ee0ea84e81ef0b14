# Both nests have tiles over the first axis and the last.
name: early_axis
inputs: [{name: x, dtype: i32, shape: [M, N, 300]}]
ops:
  - {op: abs, in: x, out: sizes}
  - {op: reduce_sum, in: sizes, out: total, axis: 0}
  - {op: view, in: x, out: middle, shape: [M, 1, 300], offset: [0, 1, 0], valid: [M, 1, 300]}
  - {op: reduce_min, in: middle, out: least, axis: 2, keepdims: true}
outputs: [total, least]
