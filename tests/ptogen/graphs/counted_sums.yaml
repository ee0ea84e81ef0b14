# With so small a tile, a short row reaches each level of the partial sums.
name: counted_sums
tile: [1, 1]
inputs: [{name: x, dtype: f32, shape: [N]}]
ops: [{op: reduce_sum, in: x, out: y}]
outputs: [y]
