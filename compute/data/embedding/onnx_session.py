"""Open a model in ONNX Runtime, on the CPU and with no telemetry."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Matrix, Singles
from mapcheck.compute.data.embedding.model_files import SAFETENSORS, Model, architecture_of
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.threads import cores

_ONLY_FATAL = 4
_LONGEST_CAUSE = 200


def session_of(model: Model, side: int = 0) -> Any:
    """`side` is that of the pictures that it will be given."""
    # Its Linux and macOS builds report to Microsoft unless this is set before the import.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = cores(), _ONLY_FATAL
    # Threads that spin while they wait are many times slower on busy cores.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    graph = _built(model, side) if model.weights.name == SAFETENSORS else str(model.weights)
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


def output_among(session: Any, wanted: Sequence[str]) -> str:
    """The first of these that it has, or else its own first."""
    names: list[str] = [output.name for output in session.get_outputs()]
    return next((name for name in wanted if name in names), names[0])


def of_unit_length(vectors: Matrix) -> Singles:
    vectors = np.asarray(vectors, np.float32)
    lengths = np.linalg.norm(vectors, axis=1, keepdims=True)
    if not np.isfinite(lengths).all():
        raise ValueError("its output is not finite")
    return np.asarray(vectors / np.where(lengths > 0, lengths, 1), np.float32)


@contextmanager
def refusing_failures(model: Model) -> Iterator[None]:
    """ONNX Runtime, safetensors and tokenizers raise types with no base but Exception."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = " ".join(str(error).replace(str(model.folder), model.name).split())
        raise InputError(
            f"The model {quoted(model.name)} cannot be run ({type(error).__name__}: "
            f"{cause[:_LONGEST_CAUSE]}). Get it again, or use another (--model default)."
        ) from error


def _built(model: Model, side: int) -> bytes:
    from safetensors.numpy import load_file

    from mapcheck.compute.data.embedding.resnet_graph import resnet
    from mapcheck.compute.data.embedding.transformer_graphs import bert, dinov2

    weights, config = load_file(model.weights), model.settings()
    if (architecture := architecture_of(config)) == "bert":
        return bert(weights, config)
    return dinov2(weights, config, side) if architecture == "dinov2" else resnet(weights)
