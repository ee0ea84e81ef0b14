name: made_f32_f16_kn
inputs: [{name: a, dtype: f32, shape: [M, K]}, {name: b, dtype: f16, shape: [K, N]}]
ops: {op: matmul, in: [a, b], out: y}
outputs: y
