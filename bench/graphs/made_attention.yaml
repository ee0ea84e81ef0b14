name: made_attention
inputs:
  - {name: q, dtype: f32, shape: [L, 64]}
  - {name: k, dtype: f32, shape: [L, 64]}
  - {name: v, dtype: f32, shape: [L, 64]}
ops:
  - {op: transpose, in: k, out: keys}
  - {op: matmul, in: [q, keys], out: scores}
  - {op: mul, in: [scores, 0.125], out: scaled}
  - {op: causal_mask, in: scaled, out: masked}
  - {op: softmax, in: masked, out: weights}
  - {op: matmul, in: [weights, v], out: y}
outputs: [y]
