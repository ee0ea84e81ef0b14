# Rows that a tile holds, rows that it does not, and columns.
name: layernorms
inputs: [{name: x, dtype: f32, shape: [4096]}, {name: any, dtype: f32, shape: [N, 1]}]
ops:
  - {op: layernorm, in: x, out: held}
  - {op: layernorm, in: any, out: down, axis: 0}
  - {op: reshape, in: any, out: row, shape: [N]}
  - {op: layernorm, in: row, out: along}
outputs: [held, down, along]
