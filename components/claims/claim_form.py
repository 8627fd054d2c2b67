"""A claim's draft. assets/claims.js keeps what is typed, and sends it to be run."""

from collections.abc import Sequence
from typing import Any

from mapcheck.components.common import study_parts
from mapcheck.components.common.elements import Element, element, number, select, tick
from mapcheck.compute.claims.claim import NOTES, THRESHOLDS_OF, Claim, Thresholds
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.neighbours.metrics import METRICS, PRECOMPUTED

KIND_LABELS = {
    "clusters": "clusters: the groups are real",
    "trajectory": "trajectory: the rows lie in an order",
    "manifold": "manifold: the data has a shape",
    "neighbours": "neighbours: the map can be trusted up close",
}
_OUTSIDE = {
    "clusters": "Outside variables, which should differ between the groups",
    "trajectory": "The time, which the order should follow",
    "neighbours": "Outside variables, which neighbours should share",
}
_BOUNDARIES = {
    "gap": "Separate: nothing lies between them",
    "valley": "Distinct: the data thins out between them, but some rows may lie there",
}
_MOST_COLUMNS = 120


def form(
    claim: Claim, reference: Reference, groups: Sequence[str], scale: str, heading: str, base: str
) -> list[Element]:
    """`claim` holds the suggestions. `base` tells one draft from another."""
    columns = list(dict.fromkeys([*reference.annotations[:_MOST_COLUMNS], *claim.external]))
    fields = [
        _field("Statement", element("textarea", claim.statement, name="statement", rows=2)),
        _field("The decision that hangs on it", _text("decision", claim.decision)),
        *_of_its_kind(claim, reference, groups),
    ]
    if claim.kind in _OUTSIDE:
        fields.append(_ticks(_OUTSIDE[claim.kind], "external", columns, claim.external))
    fields.append(
        _ticks("Other causes to rule out, such as a batch", "nuisance", columns, claim.nuisance)
    )
    thresholds = [
        _field(
            str(Thresholds.model_fields[name].title).capitalize(),
            number(getattr(claim.thresholds, name), 0, name=f"thresholds.{name}", step="any"),
        )
        for name in THRESHOLDS_OF[claim.kind]
    ]
    notes = [_field(label, _text(name, getattr(claim, name))) for name, label in NOTES.items()]
    more = element(
        "details",
        element("summary", "Thresholds, and notes on the reference"),
        _row(*thresholds),
        _row(*notes),
    )
    run = element(
        "p",
        element("button", "Freeze and run", className="button primary", type="submit"),
        element("span", "From then on, any change makes a new version.", className="hint"),
        className="run",
    )
    basis = (
        f"Reference: {', '.join(reference.summary)}. Scale: {scale}. Only a column that is no "
        "feature can be outside evidence; the Data tab sets the roles."
    )
    marked = study_parts.hint(
        "These groups were drawn after looking at a map, and the card will say so."
        + (" A row inside two lassos counts in neither." if len(groups) > 1 else "")
    )
    return [
        element("h2", heading),
        element(
            "form",
            *fields,
            more,
            study_parts.hint(basis),
            *([marked] if claim.drawn_on_map else []),
            run,
            id="claim-form",
            data_base=base,
        ),
    ]


def _of_its_kind(claim: Claim, reference: Reference, groups: Sequence[str]) -> list[Element]:
    if claim.kind == "clusters":
        others = [
            name for name, one in METRICS.items() if one.suits_any_data and name != reference.metric
        ]
        is_given = reference.metric == PRECOMPUTED
        title = f"Metrics under which it must hold too, beside {reference.metric}"
        least = select(_BOUNDARIES.items(), claim.boundary, name="boundary")
        return [
            _field("How far apart do you claim that they are?", least),
            *([] if is_given else [_ticks(title, "metrics", others, claim.metrics)]),
        ]
    if claim.kind == "neighbours":
        return [_row(_field("At k", number(claim.k, 1, name="k")))]
    if claim.kind == "manifold":
        labels = {"dimension": "Dimension", "components": "Components", "loops": "Loops"}
        fields = (_field(text, _optional(claim, name)) for name, text in labels.items())
        return [_row(*fields), study_parts.hint("State at least one. Half the rows are held out.")]
    fields_of_ends = []
    if len(groups) > 1:
        options, directions = [(name, name) for name in groups], ("forward", "backward")
        ends = claim.values or groups
        fields_of_ends = [
            _field("From", select(options, ends[0], name="from")),
            _field("To", select(options, ends[-1], name="to")),
            _field(
                "In time", select(((d, d) for d in directions), claim.direction, name="direction")
            ),
        ]
    return [_row(*fields_of_ends, _field("Branch points", _optional(claim, "branches")))]


def _optional(claim: Claim, name: str) -> Element:
    step = "any" if name == "dimension" else 1
    return number(getattr(claim, name), 0, name=name, placeholder="not stated", step=step)


def _text(name: str, value: str) -> Element:
    return element("input", type="text", name=name, value=value, placeholder="optional")


def _field(label: str, control: Element) -> Element:
    return element("label", element("span", label, className="field-label"), control)


def _row(*fields: Element) -> Element:
    return element("div", *fields, className="fields")


def _ticks(title: str, name: str, options: Sequence[str], ticked: Sequence[str]) -> Element:
    def option(value: str) -> Any:
        return element("label", tick(value in ticked, name=name, value=value), value, title=value)

    none = study_parts.hint("The data has no annotations. Add some in the Data tab.")
    listing = element("div", *map(option, options)) if options else none
    return element("fieldset", element("legend", title, className="field-label"), listing)
