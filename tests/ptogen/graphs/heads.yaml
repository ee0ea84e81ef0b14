# Attention with no slots: on heads of a run-time size, of a constant one, and for one value each.
name: heads
inputs:
  - {name: q, dtype: f32, shape: [M, D]}
  - {name: k, dtype: f32, shape: [N, D]}
  - {name: v, dtype: f32, shape: [N, E]}
ops:
  - {op: attention, in: [q, k, v], out: any, scale: 0.25, diagonal: 7}
  - {op: view, in: q, out: q20, shape: [M, 20], valid: [M, 20]}
  - {op: view, in: k, out: k20, shape: [N, 20], valid: [N, 20]}
  - {op: view, in: v, out: v1, shape: [N, 1], valid: [N, 1]}
  - {op: attention, in: [q20, k20, v1], out: first, scale: 0.25, diagonal: 7}
outputs: [any, first]
