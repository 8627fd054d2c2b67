"""Write a network's weights into an ONNX graph, so that it runs without PyTorch."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from onnx import TensorProto, helper, numpy_helper

from mapcheck.compute.arrays import Matrix

FLOAT, WHOLE = TensorProto.FLOAT, TensorProto.INT64
_OPSET, _IR_VERSION = 17, 8


class Graph:
    """Its values go by their names. An array among a node's inputs becomes a constant."""

    def __init__(self, weights: Mapping[str, Matrix], prefix: str = "") -> None:
        """A model that was saved with a head has `prefix` before the names of its weights."""
        self.weights = {name.removeprefix(prefix): array for name, array in weights.items()}
        self._proto = helper.make_model(
            helper.make_graph([], "model", [], []),
            opset_imports=[helper.make_opsetid("", _OPSET)],
            ir_version=_IR_VERSION,
        )

    def input(self, name: str, kind: int, shape: Sequence[str | int]) -> str:
        self._proto.graph.input.append(helper.make_tensor_value_info(name, kind, shape))
        return name

    def node(self, operator: str, *inputs: Any, **attributes: Any) -> str:
        names = [one if isinstance(one, str) else self._constant(one) for one in inputs]
        output = f"value {len(self._proto.graph.node)}"
        self._proto.graph.node.append(helper.make_node(operator, names, [output], **attributes))
        return output

    def finished(self, value: str, name: str) -> bytes:
        self._proto.graph.node.append(helper.make_node("Identity", [value], [name]))
        self._proto.graph.output.append(helper.make_tensor_value_info(name, FLOAT, None))
        return bytes(self._proto.SerializeToString())

    def _constant(self, given: Any) -> str:
        array, name = np.asarray(given), f"constant {len(self._proto.graph.initializer)}"
        array = array.astype(np.int64 if array.dtype.kind == "i" else np.float32, copy=False)
        self._proto.graph.initializer.append(numpy_helper.from_array(array, name))
        return name
