name: long_sums
inputs: [{name: row, dtype: f32, shape: [1, 3]}, {name: one, dtype: f32, shape: [1]}]
scalars: [N, M]
ops:
  - {op: expand, in: one, out: long, shape: [N]}
  - {op: reduce_mean, in: long, out: along}
  - {op: expand, in: row, out: tall, shape: [M, 3]}
  - {op: reduce_mean, in: tall, out: down, axis: 0}
outputs: [along, down]
