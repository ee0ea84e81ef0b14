name: made_f16_f16_kn
inputs: [{name: a, dtype: f16, shape: [M, K]}, {name: b, dtype: f16, shape: [K, N]}]
ops: {op: matmul, in: [a, b], out: y, dtype: f32}
outputs: y
