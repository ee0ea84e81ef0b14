name: made_bf16_bf16_nk
inputs: [{name: a, dtype: bf16, shape: [M, K]}, {name: b, dtype: bf16, shape: [N, K]}]
ops: {op: matmul, in: [a, b], out: y, transpose_b: true, dtype: f32}
outputs: y
