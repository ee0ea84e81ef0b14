name: made_f32_bf16_kn
inputs: [{name: a, dtype: f32, shape: [M, K]}, {name: b, dtype: bf16, shape: [K, N]}]
ops: {op: matmul, in: [a, b], out: y}
outputs: y
