"""What each kind of edit asks for, given the view that it was made in."""

from mapcheck.app.runtime import Runtime
from mapcheck.app.server.rereading import AnnotationsEdit, edit_annotations, read_again
from mapcheck.app.state.opening import in_link
from mapcheck.app.state.url_state import Json, View
from mapcheck.app.state.usable_choices import usable_choices
from mapcheck.components.data.reference_form import TYPED_LABELS
from mapcheck.compute.data.choices import Choices, ReferenceSpec
from mapcheck.compute.data.examples import BRIDGES
from mapcheck.compute.data.load_options import Reading
from mapcheck.compute.errors import InputError, as_input_error, without_flags

_KEPT_FOR_OTHER_DATA = ("overlay", "tab", "labels", "stability", "structure", "deck")


def usable_part(view: Json, edit: Json) -> Json:
    """One choice that cannot be used must not undo the others, or bring back a default."""
    if "choices" not in edit:
        return edit
    before = ReferenceSpec(**view["reference"]).choices
    choices, causes = usable_choices(before, edit["choices"], TYPED_LABELS)
    return {**edit, "choices": choices.model_dump(), "problem": without_flags(" ".join(causes))}


def _with_what_follows(before: Choices, changes: Json) -> Json:
    """A metric that is chosen on its own, and not by a recipe, clears what it cannot follow."""
    after = before.but(**changes)
    if after.metric != before.metric and after.but(metric=before.metric) == before:
        return before.with_metric(after.metric).model_dump()
    return changes


def asked_by(runtime: Runtime, view: Json, edit: Json) -> Json:
    """What an upload, another way to read the file, new choices, a value or a link asks for."""
    dataset, choices = view["reference"]["dataset"], view["reference"]["choices"]
    if "choices" in edit:
        changes = _with_what_follows(Choices(**choices), edit["choices"])
        return {**view, "data": dataset, **choices, **changes}
    if "link" in edit:
        return {**in_link(edit["link"], {"data": dataset}), "deck": view["deck"]}
    if "bridge" in edit:
        of_its_rows = dict.fromkeys(("row", "selection", "lassos", "start", "end"))
        return {**view, **choices, **of_its_rows, "data": BRIDGES[edit["bridge"]]}
    if "typed" in edit:
        # Checked here, as a typed value that cannot be used should not bring back the default.
        with as_input_error():
            View(**{**view, **edit["typed"]})
        return {**view, "data": dataset, **choices, **edit["typed"]}
    kept, spec = (
        {name: view[name] for name in _KEPT_FOR_OTHER_DATA},
        ReferenceSpec(**view["reference"]),
    )
    if "reading" in edit:
        if {"embed", "model"} & set(edit["reading"]):
            raise InputError("The page cannot name a model. Embed with the Data tab's buttons.")
        with as_input_error():
            reading = Reading(**{**dict(runtime.dataset(dataset).about.reading), **edit["reading"]})
        spec = read_again(runtime, spec, reading)
    elif "annotations" in edit:
        with as_input_error():
            change = AnnotationsEdit.model_validate(edit["annotations"])
        spec = edit_annotations(runtime, spec, change)
    else:
        return {"data": edit["dataset"], **kept, "tab": edit.get("tab", view["tab"])}
    return {"data": spec.dataset, **spec.choices.model_dump(), **kept}
