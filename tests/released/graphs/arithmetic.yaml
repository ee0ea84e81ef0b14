# Every op that computes, with symbols, numbers, scopes and a function.
version: 1
name: arithmetic
notes: {anything: [1, 2]}
inputs:
  - {name: x, dtype: f32, shape: [M, 5], notes: any text}
  - {name: w, dtype: float32, shape: [5]}
scalars: [gain]
ops:
  - {op: abs, in: x, out: a1, scope: {id: 1, parallel_merge: true, cross_scope_merge: true}}
  - {op: add, in: [a1, 0.5], out: a2, scope: {id: 1, parallel_merge: true, cross_scope_merge: true}}
  - {op: log, in: a2, out: a3, label: "ln(|x| + 1/2)"}
  - {op: sub, in: [a3, w], out: a4}
  - {op: mul, in: [a4, {value: gain // 2}], out: a5}
  - {op: NEG, in: a5, out: a6}
  - {op: relu, in: a6, out: a7}
  - {op: sqrt, in: a2, out: b1}
  - {op: rsqrt, in: b1, out: b2}
  - {op: recip, in: b2, out: b3}
  - {op: pow, in: [b3, x], out: b4}
  - {op: exp, in: x, out: c1}
  - {op: expdif, in: [x, w], out: c2}
  - {op: max, in: [c1, b4], out: c3}
  - {op: min, in: [c3, 3], out: c4}
  - {op: div, in: [c4, c2], out: c5}
  - {op: call, function: shifted, in: [a7, c5], out: chain, args: {shift: gain + 1}}
  - {op: reduce_sum, in: x, out: sums, axis: 1, keepdims: true, scope: 2}
  - {op: reduce_max, in: x, out: maxima, axis: 0, tile: [2, 4]}
  - {op: reduce_min, in: x, out: least}
  - {op: reduce_mean, in: x, out: mean, axis: [0, 1]}
  - {op: softmax, in: x, out: shares, axis: -1, after: [sums]}
  - {op: rmsnorm, in: [x, w], out: rms}
  - {op: layernorm, in: [x, w, w], out: normal, epsilon: 1e-3, notes: 1}
outputs: [chain, sums, maxima, least, mean, shares, rms, normal]
functions:
  - name: shifted
    inputs:
      - {name: p, dtype: f32, shape: [R, C]}
      - {name: q, dtype: f32, shape: [R, C]}
    scalars: [shift]
    tile: [4, 8]
    ops:
      - {op: add, in: [p, q], out: s}
      - {op: add, in: [s, {value: shift}], out: y}
    outputs: y
