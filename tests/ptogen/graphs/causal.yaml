# Two heads of queries share their keys and values. `plain` is not folded, as `masked` is an output.
name: causal
inputs:
  - {name: q, dtype: f32, shape: [2, M, 20]}
  - {name: k, dtype: f32, shape: [N, 20]}
  - {name: v, dtype: f32, shape: [N, 11]}
scalars: [D]
ops:
  - {op: transpose, in: k, out: keys}
  - {op: matmul, in: [q, keys], out: scores}
  - {op: div, in: [scores, 3], out: scaled}
  - {op: causal_mask, in: scaled, out: seen}
  - {op: softmax, in: seen, out: weights}
  - {op: matmul, in: [weights, v], out: flash}

  - {op: matmul, in: [q, keys], out: all}
  - {op: causal_mask, in: all, out: masked, diagonal: D}
  - {op: softmax, in: masked, out: shares}
  - {op: matmul, in: [shares, v], out: plain}

  - {op: attention, in: [q, k, v], out: unmasked, scale: 0.5}
outputs: [flash, plain, unmasked, masked]
