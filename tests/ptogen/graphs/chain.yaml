# A chain with a row, a column, casts, a choice and seven sources, which is one more than a map takes.
name: chain
inputs:
  - {name: x, dtype: bf16, shape: [M, N]}
  - {name: z, dtype: bf16, shape: [M, N]}
  - {name: row, dtype: bf16, shape: [N]}
  - {name: column, dtype: bf16, shape: [M, 1]}
  - {name: counts, dtype: i32, shape: [M, N]}
  - {name: keep, dtype: u8, shape: [N]}
  - {name: gain, dtype: f16, shape: [N]}
ops:
  - {op: mul, in: [x, row], out: a}
  - {op: add, in: [a, column], out: b}
  - {op: max, in: [b, 0.1], out: c}
  - {op: div, in: [c, z], out: d}
  - {op: cast, in: d, out: e, dtype: f32}
  - {op: cast, in: counts, out: f, dtype: f32}
  - {op: sub, in: [e, f], out: g}
  - {op: cast, in: g, out: h, dtype: f16}
  - {op: cast, in: h, out: i, dtype: f32}
  - {op: cast, in: gain, out: j, dtype: f32}
  - {op: mul, in: [i, j], out: k}
  - {op: where, in: [keep, k, -.inf], out: l}
  - {op: reduce_max, in: l, out: y, axis: 1}
outputs: [y]
