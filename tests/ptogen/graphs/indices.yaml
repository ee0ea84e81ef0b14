name: indices
inputs:
  - {name: table, dtype: i16, shape: [V, 3, 5]}
  - {name: ids, dtype: i64, shape: [T]}
ops:
  - {op: gather, in: [table, ids], out: rows}
  - {op: concat, in: [table, rows, table], out: joined, axis: 0}
  - {op: argmax, in: joined, out: down, axis: 0}
  - {op: concat, in: [rows, rows], out: twice, axis: -1}
  - {op: argmax, in: twice, out: across, keepdims: true}
outputs: [rows, joined, down, twice, across]
