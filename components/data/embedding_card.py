"""The Data tab's offer to embed text or pictures, and its account of what was embedded."""

import json
from collections.abc import Collection

from mapcheck.components.common.elements import Element, element, select
from mapcheck.compute.data.embedding.embeddable import embeddable, main_content
from mapcheck.compute.data.embedding.embedded import Medium
from mapcheck.compute.data.embedding.model_files import DEFAULT_MEGABYTES, DEFAULT_MODELS, INSTALL
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted, quoted

PLAIN_LABELS: dict[Medium, str] = {"text": "Embed the text", "pictures": "Embed the pictures"}
_PLAIN_HINTS: dict[Medium, str] = {
    "text": "By the words they share (TF-IDF). Quick, with no download.",
    "pictures": "By their pixels: colour and layout. Quick, with no download.",
}
_MODELS: dict[Medium, tuple[str, str]] = {
    "text": ("sentence model", "By meaning, in English"),
    "pictures": ("vision model", "By what they show"),
}


def embedding_card(reference: Reference, downloaded: Collection[Medium] | None) -> Element | None:
    """`downloaded` has the default models that are here, or is None without the extra.

    assets/embedding.js listens to its buttons.
    """
    dataset, embedded = reference.dataset, reference.embedded
    columns = ({embedded.column: embedded.medium} if embedded else {}) | embeddable(dataset)
    if not columns:
        return None
    media = list(dict.fromkeys(columns.values()))
    ways = [_ways(reference, medium, columns, downloaded) for medium in media]
    if embedded:
        lacking = f" Left out: {counted(embedded.left_out, 'row')}." * bool(embedded.left_out)
        heading = element("h3", f"The maps show the {embedded.medium} in {quoted(embedded.column)}")
        account = element("p", f"Embedded by {embedded.in_words}.{lacking}")
        return element("section", heading, account, *ways, className="recipe embedding")
    title = f"Map the {' or the '.join(media)}"
    if main_content(dataset) or reference.doubts:
        return element("section", element("h3", title), *ways, className="recipe embedding urged")
    summary = element("summary", f"{title} instead")
    return element("details", summary, *ways, className="recipe embedding")


def asking(column: str, by_model: bool = False, may_download: bool = False) -> str:
    """For a button's `data-embed`."""
    return json.dumps({"column": column, "by_model": by_model, "may_download": may_download})


def _ways(
    reference: Reference,
    medium: Medium,
    columns: dict[str, Medium],
    downloaded: Collection[Medium] | None,
) -> Element:
    names = [name for name in columns if columns[name] == medium]
    embedded, (kind, does), model = reference.embedded, _MODELS[medium], DEFAULT_MODELS[medium]
    is_current = embedded and [embedded.column] == names
    must_download = downloaded is not None and medium not in downloaded

    def way(label: str, hint: str, by_model: bool) -> list[Element]:
        is_in_use = is_current and embedded and embedded.model == (model if by_model else None)
        button = element(
            "button",
            label,
            className="button",
            data_embed=asking(names[0], by_model, by_model and must_download),
            disabled=by_model and downloaded is None,
            aria_current="true" if is_in_use else None,
        )
        return [button, element("span", "In use. " * bool(is_in_use) + hint, className="hint")]

    label, hint = f"Embed with a {kind}", f"{does}, with {model}, which is already here."
    if downloaded is None:
        hint = f"{does}. It needs an extra: {INSTALL}."
    elif must_download:
        label = f"Download a {kind} ({DEFAULT_MEGABYTES[medium]} MB) and embed"
        hint = f"{does}. It fetches {model} from Hugging Face; your data is not sent."
    picker = select(
        ((n, n) for n in names), names[0], aria_label=f"The column of {medium} to embed"
    )
    return element(
        "div",
        *([picker, element("span", "The column.", className="hint")] if len(names) > 1 else []),
        *way(PLAIN_LABELS[medium], _PLAIN_HINTS[medium], by_model=False),
        *way(label, hint, by_model=True),
        className="embedding-ways",
    )
