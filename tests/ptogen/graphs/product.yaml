name: product
inputs: [{name: a, dtype: f32, shape: [M, K]}, {name: b, dtype: f32, shape: [K, N]}]
ops: [{op: matmul, in: [a, b], out: c}]
outputs: [c]
