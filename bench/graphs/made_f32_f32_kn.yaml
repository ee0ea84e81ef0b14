name: made_f32_f32_kn
inputs: [{name: a, dtype: f32, shape: [M, K]}, {name: b, dtype: f32, shape: [K, N]}]
ops: {op: matmul, in: [a, b], out: y}
outputs: y
