name: number_name
inputs: [{name: x, dtype: f32, shape: [2]}]
ops:
  - {op: mul, in: ["2", 2], out: "3"}
  - {op: add, in: [x, 3], out: "2"}
  - {op: neg, in: 3, out: 4}
  - {op: add, in: [4, x], out: y}
outputs: [y]
