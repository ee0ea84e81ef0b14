"""Writes timm's ResNet-18 as an ONNX model, with its batch norms as nodes of their own."""

from pathlib import Path
from typing import Any

import onnx
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

REPOSITORY = "timm/resnet18.a1_in1k"


class Network:
    def __init__(self) -> None:
        self.nodes: list[onnx.NodeProto] = []

    def add(self, op: str, *inputs: str, **attributes: Any) -> str:
        name = f"{op.lower()}{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(op, inputs, [name], **attributes))
        return name

    def conv_and_norm(self, x: str, conv: str, norm: str, kernel: int, stride: int) -> str:
        x = self.add("Conv", x, f"{conv}.weight", strides=[stride] * 2, pads=[kernel // 2] * 4)
        parts = ("weight", "bias", "running_mean", "running_var")
        return self.add("BatchNormalization", x, *(f"{norm}.{part}" for part in parts))

    def block(self, x: str, name: str, stride: int) -> str:
        y = self.add("Relu", self.conv_and_norm(x, f"{name}.conv1", f"{name}.bn1", 3, stride))
        y = self.conv_and_norm(y, f"{name}.conv2", f"{name}.bn2", 3, 1)
        if stride > 1:
            x = self.conv_and_norm(x, f"{name}.downsample.0", f"{name}.downsample.1", 1, stride)
        return self.add("Relu", self.add("Add", y, x))


def build() -> onnx.ModelProto:
    net = Network()
    x = net.add("Relu", net.conv_and_norm("image", "conv1", "bn1", 7, 2))
    x = net.add("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for layer in (1, 2, 3, 4):
        x = net.block(x, f"layer{layer}.0", 2 if layer > 1 else 1)
        x = net.block(x, f"layer{layer}.1", 1)
    x = net.add("Flatten", net.add("GlobalAveragePool", x))
    logits = net.add("Gemm", x, "fc.weight", "fc.bias", transB=1)

    weights = load_file(hf_hub_download(REPOSITORY, "model.safetensors"))
    used = {name for node in net.nodes for name in node.input}
    graph = onnx.helper.make_graph(
        net.nodes,
        "resnet18",
        [onnx.helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, [1, 3, 224, 224])],
        [onnx.helper.make_tensor_value_info(logits, onnx.TensorProto.FLOAT, [1, 1000])],
        [onnx.numpy_helper.from_array(a, name) for name, a in weights.items() if name in used],
    )
    opsets = [onnx.helper.make_opsetid("", 17)]
    return onnx.helper.make_model(graph, opset_imports=opsets, ir_version=8)


def write_resnet18(folder: Path) -> Path:
    file = folder / "resnet18.onnx"
    if not file.exists():
        partial = file.with_suffix(".part")
        partial.write_bytes(build().SerializeToString())
        partial.replace(file)
    return file
