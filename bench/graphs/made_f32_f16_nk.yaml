name: made_f32_f16_nk
inputs: [{name: a, dtype: f32, shape: [M, K]}, {name: b, dtype: f16, shape: [N, K]}]
ops: {op: matmul, in: [a, b], out: y, transpose_b: true}
outputs: y
