"""Writes models that parse, but have odd attributes, shapes, dtypes or wiring, as seeds for fuzzing.
A fuzzer that changes bytes seldom gets these past protobuf.

usage: mutants.py FOLDER COUNT, where the folder has models to start from
"""

import contextlib
import random
import sys
from pathlib import Path

import numpy as np
import onnx

INTEGERS = [
    0,
    0,
    1,
    1,
    2,
    3,
    7,
    9,
    -1,
    -1,
    -2,
    -9,
    300,
    2**20,
    2**31 - 1,
    2**31,
    2**40,
    2**63 - 1,
    -(2**63),
]
FLOATS = [0.0, -1.0, 0.5, 1e-45, 3e38, float("inf"), float("nan")]
DTYPES = [1, 2, 3, 5, 6, 7, 9, 10, 11, 13, 16]


def resize(rng, items):
    if items and rng.random() < 0.5:
        del items[rng.randrange(len(items))]
    elif items:
        items.extend([rng.choice(items)])


def change_attribute(rng, graph):
    attribute = rng.choice([a for node in graph.node for a in node.attribute])
    attribute.i, attribute.f = rng.choice(INTEGERS), rng.choice(FLOATS)
    if rng.random() < 0.3:
        resize(rng, attribute.ints)
    elif attribute.ints:
        attribute.ints[rng.randrange(len(attribute.ints))] = rng.choice(INTEGERS)


def change_extent(rng, graph):
    extent = rng.choice([d for value in graph.input for d in value.type.tensor_type.shape.dim])
    if rng.random() < 0.4:
        extent.dim_param = rng.choice("MN")
    else:
        extent.dim_value = rng.choice(INTEGERS)


def change_rank(rng, graph):
    resize(rng, rng.choice(graph.input).type.tensor_type.shape.dim)


def change_dtypes(rng, graph):
    old, new = rng.choice(graph.input).type.tensor_type.elem_type, rng.choice(DTYPES)
    for value in graph.input:
        if value.type.tensor_type.elem_type == old and rng.random() < 0.8:
            value.type.tensor_type.elem_type = new


def change_constant(rng, graph):
    tensor = rng.choice(graph.initializer)
    values = onnx.numpy_helper.to_array(tensor)
    values = np.resize(values, rng.choice([values.shape] * 4 + [(), (0,), (1,), (3,), (2, 2)]))
    if values.size:
        chosen = rng.choice(FLOATS if values.dtype.kind == "f" else INTEGERS)
        values.flat[rng.randrange(values.size)] = np.array(chosen).astype(values.dtype)
    tensor.CopyFrom(onnx.numpy_helper.from_array(values, tensor.name))


def make_constant(rng, graph):
    value = rng.choice(graph.input)
    shape = [min(max(d.dim_value, 0), 8) for d in value.type.tensor_type.shape.dim]
    dtype = onnx.helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type)
    values = np.resize([rng.choice(INTEGERS[:10]) for _ in range(5)], shape).astype(dtype)
    graph.initializer.append(onnx.numpy_helper.from_array(values, value.name))


def rewire(rng, graph):
    node = rng.choice(graph.node)
    if rng.random() < 0.5:
        resize(rng, rng.choice([node.input, node.output]))
    else:
        names = ["", *(value.name for value in [*graph.input, *graph.initializer])]
        node.input[rng.choice(range(len(node.input)))] = rng.choice(names)


CHANGES = [
    change_attribute,
    change_extent,
    change_rank,
    change_dtypes,
    change_constant,
    make_constant,
    rewire,
]


def main():
    folder, rng = Path(sys.argv[1]), random.Random(1)
    models = [path.read_bytes() for path in sorted(folder.rglob("*.onnx"))]
    np.seterr(all="ignore")
    for number in range(int(sys.argv[2])):
        model = onnx.load_from_string(rng.choice(models))
        for output in model.graph.output:
            output.ClearField("type")
        if rng.random() < 0.1:
            model.opset_import[0].version = rng.randrange(7, 30)
        for change in rng.choices(CHANGES, k=rng.choice([1, 2, 2, 4])):
            with contextlib.suppress(IndexError):  # the model has no such part
                change(rng, model.graph)
        (folder / f"mutant{number}").write_bytes(model.SerializeToString())


if __name__ == "__main__":
    main()
