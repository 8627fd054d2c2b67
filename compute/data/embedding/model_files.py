"""Find a model's files: in a folder, in Hugging Face's cache, or by a download.

Only JSON, safetensors and ONNX are fetched or read, so no pickle and no code of the model's runs.
"""

import hashlib
import io
import json
import logging
import os
import re
from collections.abc import Collection
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tqdm import tqdm

from mapcheck.compute.data.embedding.embedded import Medium
from mapcheck.compute.data.size_limits import in_units
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.progress import Progress, Stage

log = logging.getLogger(__name__)

DEFAULT = "default"
DEFAULT_MODELS: dict[Medium, str] = {
    "text": "sentence-transformers/all-MiniLM-L6-v2",
    "pictures": "timm/resnet18.a1_in1k",
}
DEFAULT_MEGABYTES: dict[Medium, int] = {"text": 87, "pictures": 45}
INSTALL = "pip install 'mapcheck[embed]'"
SAFETENSORS = "model.safetensors"
_SUPPORTED = (
    "Supported are ONNX files (model.onnx or onnx/model.onnx), and the model.safetensors of a "
    "BERT, a ResNet or DINOv2. Export any other model to ONNX."
)
_ONNX = ("onnx/model.onnx", "model.onnx", "onnx/vision_model.onnx", "onnx/model_quantized.onnx")
_SETTINGS = (
    *("config.json", "modules.json", "sentence_bert_config.json", "1_Pooling/config.json"),
    *("tokenizer.json", "tokenizer_config.json", "preprocessor_config.json"),
)
_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?", re.ASCII)
_TIMM_RESNET = re.compile(r"resnet(18|34|50|101|152)")


@dataclass(frozen=True)
class Model:
    name: str
    revision: str
    folder: Path
    weights: Path

    @property
    def address(self) -> str:
        """By which it is found again."""
        return f"{self.name}@{self.revision}" if "/" in self.name else str(self.folder)

    def settings(self, file: str = "config.json") -> Any:
        return _settings_in(self.folder, file)


def has_extra() -> bool:
    return all(map(find_spec, ("huggingface_hub", "onnx", "onnxruntime", "tokenizers")))


def is_hub_name(given: str) -> bool:
    return bool(_HUB_NAME.fullmatch(given))


def is_downloaded(name: str) -> bool:
    return _in_cache(name, None) is not None


def architecture_of(config: dict[str, Any]) -> str | None:
    """If it is one whose graph we can build from its weights."""
    if _TIMM_RESNET.fullmatch(str(config.get("architecture"))):
        return "timm"
    usual: dict[str, dict[str, Any]] = {
        "bert": {"hidden_act": "gelu", "position_embedding_type": "absolute"},
        "dinov2": {"hidden_act": "gelu", "use_swiglu_ffn": False},
        "resnet": {
            "hidden_act": "relu",
            "downsample_in_first_stage": False,
            "downsample_in_bottleneck": False,
        },
    }
    kind = str(config.get("model_type"))
    is_usual = kind in usual and all(config.get(k, v) == v for k, v in usual[kind].items())
    return kind if is_usual else None


def find_model(given: str, medium: Medium, stage: Stage, may_download: bool) -> Model:
    """`given` is a folder, "default", or a name on Hugging Face with any "@revision"."""
    if not has_extra():
        raise InputError(f"A model needs an extra: {INSTALL}. TF-IDF and pixels need none.")
    if os.path.isdir(folder := os.path.expanduser(given)):  # noqa: PTH111, PTH112 (never raise)
        return _in_folder(Path(folder).resolve())
    if not (named := _HUB_NAME.fullmatch(DEFAULT_MODELS[medium] if given == DEFAULT else given)):
        raise InputError(
            f"The model {quoted(Path(given).name)} is no folder here, and no name on Hugging Face "
            f"such as {DEFAULT_MODELS[medium]}. Name one (--model)."
        )
    name, revision = named.groups()
    if found := _in_cache(name, revision):
        return found
    if not may_download:
        raise InputError(
            f"The model {quoted(name)} is not on this machine, and is downloaded only if you ask "
            f"(--model {named[0]})."
        )
    return _downloaded(name, revision, stage)


def _settings_in(folder: Path, file: str) -> Any:
    try:
        return json.loads((folder / file).read_bytes()) if (folder / file).is_file() else {}
    except (OSError, ValueError, RecursionError):
        raise InputError(f"The model's {file} is damaged. Get the model again.") from None


def _weights_among(files: Collection[str], folder: Path) -> str | None:
    config = _settings_in(folder, "config.json")
    if SAFETENSORS in files and isinstance(config, dict) and architecture_of(config):
        return SAFETENSORS
    graphs = [name for name in files if name.endswith(".onnx")]
    return next((name for name in _ONNX if name in files), graphs[0] if len(graphs) == 1 else None)


def _weights_in(folder: Path) -> Path | None:
    paths = (*folder.glob("*"), *folder.glob("onnx/*"))
    name = _weights_among([p.relative_to(folder).as_posix() for p in paths if p.is_file()], folder)
    return folder / name if name else None


def _unsupported(name: str) -> InputError:
    return InputError(f"The model {quoted(name)} has no weights that can be run. {_SUPPORTED}")


def _in_folder(folder: Path) -> Model:
    if not (weights := _weights_in(folder)):
        raise _unsupported(folder.name)
    digest, outside = hashlib.sha256(), sorted(weights.parent.glob("*.onnx?data"))
    for path in filter(Path.is_file, (weights, *outside, *(folder / name for name in _SETTINGS))):
        try:
            with path.open("rb") as file:
                digest.update(hashlib.file_digest(file, "sha256").digest())
        except OSError as error:
            raise InputError(f"Cannot read the model's {path.name}: {error.strerror}.") from None
    return Model(folder.name, digest.hexdigest()[:40], folder, weights)


def _hub() -> Any:
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import huggingface_hub

    return huggingface_hub


def _in_cache(name: str, revision: str | None) -> Model | None:
    try:
        found = _hub().snapshot_download(
            name, revision=revision, allow_patterns=list(_SETTINGS), local_files_only=True
        )
    except (OSError, ValueError):
        return None
    weights = _weights_in(folder := Path(found))
    return Model(name, folder.name, folder, weights) if weights else None


def _downloaded(name: str, revision: str | None, stage: Stage) -> Model:
    hub = _hub()
    log.warning("Downloading the model %s from Hugging Face. Your data is not sent.", name)
    try:
        with stage(f"Looking up {name}") as progress:
            small = {"allow_patterns": list(_SETTINGS), "tqdm_class": _bar_for(lambda _: None)}
            folder = Path(hub.snapshot_download(name, revision=revision, **small))
            files = hub.list_repo_files(name, revision=folder.name)
        if not (weights := _weights_among(files, folder)):
            raise _unsupported(name)
        # The weights come last, as a model counts as here from the moment that they are.
        for file in [*(f for f in files if f in (f"{weights}_data", f"{weights}.data")), weights]:
            size = hub.hf_hub_download(name, file, revision=folder.name, dry_run=True).file_size
            with stage(f"Downloading {name} ({in_units(size)})") as progress:
                hub.hf_hub_download(name, file, revision=folder.name, tqdm_class=_bar_for(progress))
    except InputError:
        raise
    except Exception as error:
        # The client passes on the errors of whichever HTTP library it uses.
        raise InputError(
            f"{quoted(name)} is no folder here, and could not be downloaded from Hugging Face "
            f"({type(error).__name__}). Check its name and the network, or use a model's folder."
        ) from error
    return Model(name, folder.name, folder, folder / weights)


def _bar_for(progress: Progress) -> type:
    """The client reports to a class of progress bar. This one draws nothing."""

    class Bar(tqdm):  # type: ignore[type-arg]
        def __init__(self, *given: Any, **named: Any) -> None:
            named.update(file=io.StringIO(), disable=False)
            super().__init__(*given, **named)

        def display(self, *_: Any, **__: Any) -> None:
            progress(self.n / (self.total or 1))

    return Bar
