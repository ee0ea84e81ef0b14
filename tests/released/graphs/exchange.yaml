# Every op that communicates.
name: exchange
inputs:
  - {name: x, dtype: i32, shape: [ranks]}
  - {name: inbox, dtype: i32, shape: [3 * ranks], symmetric: true}
  - {name: flags, dtype: signal, shape: [2]}
  - {name: tokens, dtype: f32, shape: [T, 2]}
  - {name: ids, dtype: i32, shape: [T, 1]}
  - {name: active, dtype: u8, shape: [T]}
  - {name: weights, dtype: f32, shape: [T, 1]}
ops:
  - {op: shmem_set, in: inbox, rank: &next (rank + 1) % ranks, value: 5, offset: [ranks], shape: [ranks]}
  - {op: shmem_put, in: [inbox, x], rank: *next, mode: set}
  - {op: shmem_store, in: [inbox, x], rank: *next, mode: add, offset: [ranks]}
  - {op: shmem_signal, in: flags, rank: *next, value: 7, offset: [0]}
  - {op: shmem_wait_until, in: flags, value: 7, cmp: eq, offset: [0], out: arrived}
  - {op: shmem_wait_until, in: flags, value: 0, cmp: ne, offset: [0]}
  - {op: shmem_wait_until, in: flags, value: 8, cmp: lt, offset: [0]}
  - {op: shmem_wait_until, in: flags, value: 7, cmp: le, offset: [0]}
  - {op: shmem_wait_until, in: flags, value: 6, cmp: gt, offset: [0]}
  - {op: shmem_wait_until, in: flags, value: 7, cmp: ge, offset: [0]}
  - {op: copy, in: inbox, out: got, after: arrived}
  - {op: shmem_signal, in: flags, rank: all, mode: add, value: 1, offset: [1]}
  - {op: shmem_wait_consume, in: flags, value: ranks, offset: [1]}
  - {op: shmem_get, in: [inbox, x], out: doubled, rank: *next, mode: add}
  - {op: shmem_load, in: inbox, out: loaded, rank: *next, offset: [ranks], shape: [1], dtype: f32}
  - {op: shmem_barrier}
  - {op: shmem_broadcast, in: x, out: broadcast, rank: 1}
  - {op: shmem_gather, in: x, out: gathered, rank: 0}
  - {op: shmem_scatter, in: x, out: part, rank: ranks - 1}
  - {op: shmem_allgather, in: part, out: parts}
  - {op: shmem_alltoall, in: x, out: swapped}
  - {op: shmem_reduce, in: x, out: largest, rank: 1, mode: max}
  - {op: shmem_allreduce, in: x, out: smallest, mode: min}
  - {op: shmem_reduce_scatter, in: x, out: sum, mode: add}
  - {op: moe_dispatch, in: [tokens, ids, active], out: [rows, counts, info], experts: ranks - 1, max_tokens: T, shared_ranks: 1}
  - {op: mul, in: [rows, {value: rank + 1}], out: results}
  - {op: moe_combine, in: [results, weights], out: y, dispatch: rows}
outputs: [got, doubled, loaded, broadcast, gathered, parts, swapped, largest, smallest, sum, counts, y]
