name: scaled
inputs: [{name: x, dtype: f32, shape: [3]}]
ops:
  - {op: mul, in: [x, 2.5], out: y}
outputs: [y]
