# Each function has its own negated input, with which it is one map.
name: functions
inputs: [{name: x, dtype: f32, shape: [N]}]
ops:
  - {op: neg, in: x, out: x0}
  - {op: tanh, in: x0, out: y0}
  - {op: neg, in: x, out: x1}
  - {op: sigmoid, in: x1, out: y1}
  - {op: neg, in: x, out: x2}
  - {op: erf, in: x2, out: y2}
  - {op: neg, in: x, out: x3}
  - {op: sin, in: x3, out: y3}
  - {op: neg, in: x, out: x4}
  - {op: cos, in: x4, out: y4}
  - {op: neg, in: x, out: x5}
  - {op: gelu, in: x5, out: y5}
  - {op: neg, in: x, out: x6}
  - {op: gelu_tanh, in: x6, out: y6}
  - {op: neg, in: x, out: x7}
  - {op: silu, in: x7, out: y7}
  - {op: neg, in: x, out: x8}
  - {op: exp, in: x8, out: y8}
  - {op: neg, in: x, out: x9}
  - {op: recip, in: x9, out: y9}
  - {op: assemble, in: [y0, y1, y2, y3, y4, y5, y6, y7, y8, y9], out: y, shape: [10 * N],
     offsets: [[0], [N], [2 * N], [3 * N], [4 * N], [5 * N], [6 * N], [7 * N], [8 * N], [9 * N]]}
outputs: [y]
