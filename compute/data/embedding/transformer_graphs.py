"""BERT and DINOv2, from weights as Transformers names them."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Matrix
from mapcheck.compute.data.embedding.onnx_graph import FLOAT, WHOLE, Graph

# Added to the scores of padding, which the softmax then gives no weight.
_MASKED = -1e9


def bert(weights: Mapping[str, Matrix], config: Mapping[str, Any]) -> bytes:
    # The first BERTs call a layer norm's weights gamma and beta.
    named = {
        name.replace(".gamma", ".weight").replace(".beta", ".bias"): array
        for name, array in weights.items()
    }
    graph = _Transformer(named, "bert.", config)
    node, table = graph.node, graph.weights
    ids, mask = (
        graph.input(n, WHOLE, ["batch", "tokens"]) for n in ("input_ids", "attention_mask")
    )
    places = table["embeddings.position_embeddings.weight"]
    places = places + table["embeddings.token_type_embeddings.weight"][0]
    x = node("Gather", table["embeddings.word_embeddings.weight"], ids)
    x = node("Add", x, node("Slice", places, [0], node("Shape", ids, start=1)))
    x = graph.normalised(x, "embeddings.LayerNorm")
    padding = node("Mul", node("Sub", 1.0, node("Cast", mask, to=FLOAT)), _MASKED)
    padding = node("Unsqueeze", padding, [1, 2])
    for name in graph.layers:
        heard = graph.attention(x, f"{name}.attention", "self", padding)
        x = graph.normalised(node("Add", x, heard), f"{name}.attention.output.LayerNorm")
        fed = graph.feed_forward(x, f"{name}.intermediate.dense", f"{name}.output.dense")
        x = graph.normalised(node("Add", x, fed), f"{name}.output.LayerNorm")
    return graph.finished(x, "last_hidden_state")


def dinov2(weights: Mapping[str, Matrix], config: Mapping[str, Any], side: int) -> bytes:
    """Gives the class token, for square pictures of this side."""
    graph, patch = _Transformer(weights, "dinov2.", config), config["patch_size"]
    node, table = graph.node, graph.weights
    x = graph.input("pixel_values", FLOAT, ["batch", 3, side, side])
    stem = (table[f"embeddings.patch_embeddings.projection.{p}"] for p in ("weight", "bias"))
    x = node("Conv", x, *stem, strides=[patch] * 2)
    [places] = table["embeddings.position_embeddings"]
    trained, width = math.isqrt(len(places) - 1), places.shape[1]
    grid = places[1:].T.reshape(1, width, trained, trained)
    sizes = [1, width, side // patch, side // patch]
    x = node("Add", x, node("Resize", grid, "", "", sizes, mode="cubic"))
    x = node("Transpose", node("Reshape", x, [0, width, -1]), perm=[0, 2, 1])
    first = np.zeros((1 + (side // patch) ** 2, width))
    first[0] = table["embeddings.cls_token"].ravel() + places[0]
    x = node("Add", node("Pad", x, [0, 1, 0, 0, 0, 0]), first)
    for name in graph.layers:
        y = graph.attention(graph.normalised(x, f"{name}.norm1"), f"{name}.attention", "attention")
        x = node("Add", x, node("Mul", y, table[f"{name}.layer_scale1.lambda1"]))
        y = graph.normalised(x, f"{name}.norm2")
        y = graph.feed_forward(y, f"{name}.mlp.fc1", f"{name}.mlp.fc2")
        x = node("Add", x, node("Mul", y, table[f"{name}.layer_scale2.lambda1"]))
    token = node("Gather", graph.normalised(x, "layernorm"), 0, axis=1)
    return graph.finished(token, "image_embeds")


class _Transformer(Graph):
    def __init__(
        self, weights: Mapping[str, Matrix], prefix: str, config: Mapping[str, Any]
    ) -> None:
        super().__init__(weights, prefix)
        self.layers = [f"encoder.layer.{n}" for n in range(config["num_hidden_layers"])]
        self._heads, self._width = config["num_attention_heads"], config["hidden_size"]
        self._epsilon = float(config.get("layer_norm_eps", 1e-12))

    def normalised(self, x: str, name: str) -> str:
        scale, shift = self.weights[f"{name}.weight"], self.weights[f"{name}.bias"]
        return self.node("LayerNormalization", x, scale, shift, epsilon=self._epsilon)

    def attention(self, x: str, name: str, inner: str, padding: str | None = None) -> str:
        node, size = self.node, self._width // self._heads

        def by_head(part: str, *order: int) -> str:
            projected = self._linear(x, f"{name}.{inner}.{part}")
            return node("Transpose", node("Reshape", projected, [0, 0, -1, size]), perm=order)

        scores = node("MatMul", by_head("query", 0, 2, 1, 3), by_head("key", 0, 2, 3, 1))
        scores = node("Mul", scores, size**-0.5)
        scores = node("Add", scores, padding) if padding else scores
        mixed = node("MatMul", node("Softmax", scores), by_head("value", 0, 2, 1, 3))
        joined = node("Reshape", node("Transpose", mixed, perm=[0, 2, 1, 3]), [0, 0, self._width])
        return self._linear(joined, f"{name}.output.dense")

    def feed_forward(self, x: str, first: str, second: str) -> str:
        node, x = self.node, self._linear(x, first)
        gate = node("Add", node("Erf", node("Div", x, math.sqrt(2))), 1.0)
        return self._linear(node("Mul", node("Mul", x, gate), 0.5), second)

    def _linear(self, x: str, name: str) -> str:
        product = self.node("MatMul", x, self.weights[f"{name}.weight"].T)
        return self.node("Add", product, self.weights[f"{name}.bias"])
