name: made_f16_f16_nk
inputs: [{name: a, dtype: f16, shape: [M, K]}, {name: b, dtype: f16, shape: [N, K]}]
ops: {op: matmul, in: [a, b], out: y, transpose_b: true, dtype: f32}
outputs: y
