"""safetensors: named arrays, read as those of an .npz are."""

from pathlib import Path
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Matrix
from mapcheck.compute.data.readers.damage import refusing_damage
from mapcheck.compute.data.readers.npy import from_arrays
from mapcheck.compute.data.table import Table
from mapcheck.compute.errors import InputError, quoted


def read_safetensors(path: Path, sheet: str | None) -> Table:
    from safetensors import deserialize

    with refusing_damage("safetensors"):
        tensors = dict(deserialize(path.read_bytes()))  # type: ignore[no-untyped-call]
    shapes = {name: tuple(tensors[name]["shape"]) for name in sorted(tensors)}
    return from_arrays(shapes, lambda name: _array(name, tensors[name]), sheet)


def tensor_names(path: Path) -> list[str]:
    from safetensors import safe_open

    with refusing_damage("safetensors"), safe_open(path, "numpy") as file:
        return sorted(file.keys())


def _array(name: str, tensor: dict[str, Any]) -> Matrix:
    kind = tensor["dtype"]
    if kind == "BF16":
        # NumPy lacks this type, which is the upper half of a float32.
        values = (np.frombuffer(tensor["data"], "<u2").astype(np.uint32) << 16).view(np.float32)
    elif kind == "BOOL":
        values = np.frombuffer(tensor["data"], bool)
    elif kind in ("F16", "F32", "F64") or kind[0] in "IU":
        values = np.frombuffer(tensor["data"], f"<{kind[0].lower()}{int(kind[1:]) // 8}")
    else:
        raise InputError(f"{quoted(name)} holds {kind} values. Save it as float16 or float32.")
    return values.reshape(tensor["shape"])
