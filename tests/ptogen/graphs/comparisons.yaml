name: comparisons
inputs:
  - {name: a, dtype: i64, shape: [M, N]}
  - {name: b, dtype: i64, shape: [M, 1]}
  - {name: x, dtype: f32, shape: [M, N]}
ops:
  - {op: equal, in: [a, b], out: eq}
  - {op: not_equal, in: [b, a], out: ne}
  - {op: less, in: [16777217, a], out: lt}
  - {op: less_equal, in: [a, 16777217], out: le}
  - {op: greater, in: [b, a], out: gt}
  - {op: greater_equal, in: [16777217, a], out: ge}
  - {op: concat, in: [eq, ne, lt, le, gt, ge], out: truths, axis: 0}
  # These three are one map.
  - {op: greater, in: [x, -.inf], out: is_number}
  - {op: mul, in: [x, 2], out: twice}
  - {op: where, in: [is_number, twice, 7], out: chosen}
  # This comparison is also an output, so no map holds it.
  - {op: less, in: [x, 0.5], out: small}
  - {op: where, in: [small, 1, x], out: raised}
outputs: [truths, chosen, small, raised]
