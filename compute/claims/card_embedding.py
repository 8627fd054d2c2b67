"""Embed a card's text or pictures again. A card alone never starts a download."""

from dataclasses import dataclass
from pathlib import Path

from mapcheck.compute.claims.card import Card
from mapcheck.compute.data.dataset import Dataset
from mapcheck.compute.data.embedding.embedded import Embedded
from mapcheck.compute.data.embedding.embedding_column import with_embedding
from mapcheck.compute.data.pictures.picture_folder import with_pictures_under
from mapcheck.compute.errors import InputError, quoted
from mapcheck.compute.progress import Stage, no_stage


@dataclass(frozen=True)
class Asked:
    """By the user who replays the card."""

    model: str | None = None
    images: str | None = None
    stage: Stage = no_stage


def embedded_again(
    dataset: Dataset, card: Card, beside: Path | None, asked: Asked | None
) -> Dataset:
    """`beside` is the card's folder, if it is a file."""
    if not (embedded := card.data.embedded):
        return dataset
    asked = asked or Asked()
    folders = {name: (beside or Path()) / path for name, path in card.data.folders.items()}
    images = Path(asked.images).expanduser() if asked.images else folders.get("images")
    if embedded.medium == "pictures" and images:
        dataset = with_pictures_under(dataset, images)
    if embedded.medium == "pictures" and embedded.column not in dataset.pictures:
        raise InputError(
            f"The card rests on the pictures in {quoted(embedded.column)}, which are not here. "
            "If that column holds their paths, name their folder (--images DIR)."
        )
    model = asked.model or _model_of(embedded, folders.get("model"), beside)
    return with_embedding(dataset, embedded.column, model, asked.stage, bool(asked.model))


def _model_of(embedded: Embedded, named: Path | None, beside: Path | None) -> str | None:
    if embedded.model is None:
        return None
    if "/" in embedded.model:
        return f"{embedded.model}@{embedded.revision}"
    for folder in (named, beside and beside / embedded.model):
        if folder and folder.is_dir():
            return str(folder)
    raise InputError(
        f"The card's model, the folder {quoted(embedded.model)}, is not here. Put it beside the "
        "card, or name it (--model FOLDER)."
    )
