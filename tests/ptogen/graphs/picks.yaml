name: picks
inputs:
  - {name: x, dtype: i32, shape: [M, N]}
  - {name: ids, dtype: i8, shape: [M, 2]}
scalars: [K]
ops:
  - {op: topk, in: x, out: [largest, columns], k: K}
  - {op: argmin, in: x, out: smallest}
  - {op: gather_elements, in: [x, ids], out: picked, from_end: true}
  - {op: cumsum, in: x, out: sums}
  - {op: reduce_prod, in: x, out: products, axis: 0}
outputs: [largest, columns, smallest, picked, sums, products]
