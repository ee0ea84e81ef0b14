name: made_bf16_bf16_kn
inputs: [{name: a, dtype: bf16, shape: [M, K]}, {name: b, dtype: bf16, shape: [K, N]}]
ops: {op: matmul, in: [a, b], out: y, dtype: f32}
outputs: y
