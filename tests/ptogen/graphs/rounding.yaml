name: rounding
inputs:
  - {name: x, dtype: f64, shape: [N]}
ops:
  - {op: cast, in: x, out: narrow, dtype: f32}
  - {op: floor, in: x, out: a}
  - {op: ceil, in: x, out: b}
  - {op: rint, in: x, out: c}
  - {op: mod, in: [x, -2], out: d}
  - {op: fmod, in: [7, x], out: e}
  - {op: concat, in: [a, b, c, d, e], out: wide_results, axis: 0}
  - {op: floor, in: narrow, out: f}
  - {op: ceil, in: narrow, out: g}
  - {op: rint, in: narrow, out: h}
  - {op: concat, in: [f, g, h], out: narrow_results, axis: 0}
outputs: [wide_results, narrow_results]
