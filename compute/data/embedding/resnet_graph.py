"""A ResNet up to its pooled features, from weights as timm or Transformers names them."""

import re
from collections.abc import Mapping
from itertools import count, takewhile

from mapcheck.compute.arrays import Matrix
from mapcheck.compute.data.embedding.onnx_graph import FLOAT, Graph

_STAGES = 4


def resnet(weights: Mapping[str, Matrix]) -> bytes:
    graph = Graph({_as_in_timm(name): array for name, array in weights.items()})
    x = graph.input("pixel_values", FLOAT, ["batch", 3, "height", "width"])
    x = graph.node("Relu", _convolved(graph, x, "conv1", "bn1", 2))
    x = graph.node("MaxPool", x, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for stage in range(1, _STAGES + 1):
        names = (f"layer{stage}.{number}" for number in count())
        blocks = takewhile(lambda name: f"{name}.conv1.weight" in graph.weights, names)
        for number, block in enumerate(blocks):
            x = _block(graph, x, block, stride=2 if stage > 1 and not number else 1)
    pooled = graph.node("Flatten", graph.node("GlobalAveragePool", x))
    return graph.finished(pooled, "image_embeds")


def _block(graph: Graph, x: str, name: str, stride: int) -> str:
    depth, y = 3 if f"{name}.conv3.weight" in graph.weights else 2, x
    for layer in range(1, depth + 1):
        # The first 3 x 3 convolution takes the stride.
        step = stride if layer == depth - 1 else 1
        y = _convolved(graph, y, f"{name}.conv{layer}", f"{name}.bn{layer}", step)
        y = graph.node("Relu", y) if layer < depth else y
    if f"{name}.downsample.0.weight" in graph.weights:
        x = _convolved(graph, x, f"{name}.downsample.0", f"{name}.downsample.1", stride)
    return graph.node("Relu", graph.node("Add", x, y))


def _convolved(graph: Graph, x: str, convolution: str, norm: str, stride: int) -> str:
    kernel = graph.weights[f"{convolution}.weight"]
    x = graph.node("Conv", x, kernel, strides=[stride] * 2, pads=[kernel.shape[-1] // 2] * 4)
    parts = ("weight", "bias", "running_mean", "running_var")
    return graph.node("BatchNormalization", x, *(graph.weights[f"{norm}.{p}"] for p in parts))


def _as_in_timm(name: str) -> str:
    kinds = {"convolution": "conv", "normalization": "bn"}
    name = name.removeprefix("resnet.")
    name = re.sub(r"embedder\.embedder\.(\w+)", lambda m: f"{kinds[m[1]]}1", name)
    name = re.sub(r"layer\.(\d)\.(\w+)", lambda m: f"{kinds[m[2]]}{int(m[1]) + 1}", name)
    name = re.sub(r"shortcut\.(\w+)", lambda m: f"downsample.{[*kinds].index(m[1])}", name)
    return re.sub(r"encoder\.stages\.(\d)\.layers", lambda m: f"layer{int(m[1]) + 1}", name)
