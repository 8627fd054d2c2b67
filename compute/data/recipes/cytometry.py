"""Flow and mass cytometry: which channels are the instrument's, and the scale of the rest."""

import re
from collections.abc import Sequence

import numpy as np

from mapcheck.compute.data.columns.names import phrase_of
from mapcheck.compute.data.dataset import Column, Dataset, Measures
from mapcheck.compute.data.recipes.feature_sample import FeatureSample
from mapcheck.compute.data.recipes.recipe import UNSCALED, Recipe, Step
from mapcheck.compute.errors import listed

COFACTORS = {"mass cytometry": 5, "flow cytometry": 150}
_REASON = "a channel of the instrument"
_METALS = "Y|Rh|Pd|Cd|In|Sn|Te|I|Xe|Cs|Ba|La|Ce|Pr|Nd|Sm|Eu|Gd|Tb|Dy|Ho|Er|Tm|Yb|Lu|Os|Ir|Pt|Pb|Bi"
_MASS = r"(?:89|1\d\d|20\d)"
_METAL_TAG = re.compile(
    rf"(?<![A-Za-z\d])(?:(?:{_METALS}){_MASS}(?!\d)|{_MASS}(?:{_METALS})(?![a-z]))"
)
# Palladium marks the sample, and the others come from the gas or the water.
_NO_ANTIBODY = re.compile(r"Pd|Xe|Ba|Pb|Sn|Cs|I(?![nr])")
_SCATTER = re.compile(
    r"[bv]?(fsc|ssc|fs|ss)\d*( [bv]\d*)?( ?([ahw]|lin|log|int|peak|tof|area|height|width))*"
)
_BOOKKEEPING = re.compile(
    r"(hdr t|time|event|cell length|(omiq )?file|sample ?id|bead ?dist|bc |mahalanobis)( ?\w+)*"
    r"|length|cent(er|re)|offset|width|residual|amplitude|flow ?som.*|pheno ?graph.*"
)
# Stains that pick out single live cells, and tell no kind from another.
_GATING = re.compile(
    r"\b(dna ?\d?|ir ?19[13]|19[13] ?ir|cisplatin|viab|live ?dead|dead\b|zombie|ghost"
    r"|fv[ds] ?\d{3}|(l ?d|7 ?aad)$"
    r"|beads?|\d*bckg|bc ?\d|barcode)"
)
# Values that are already on an arcsinh or logicle scale stay below this.
_LARGEST_TRANSFORMED = 20


def kind_of_cytometry(dataset: Dataset) -> Measures:
    names = [column.name for column in dataset.about.columns if column.kind == "number"]
    if len(names) > 500:
        return ""
    phrases = list(map(phrase_of, names))
    if sum(bool(_SCATTER.fullmatch(phrase)) for phrase in phrases) >= 2:
        return "flow cytometry"
    tagged = sum(bool(_METAL_TAG.search(name)) for name in names)
    has_events = bool({"event length", "cell length"} & {*phrases})
    # Isotopes are measured in rocks too, so tags need the "Di" of a dual count, or a marker.
    is_stained = any(re.search(r"\d\)?D[id]\b|CD\d", name) for name in names)
    if (tagged >= 3 and is_stained) or (has_events and (is_stained or "time" in phrases)):
        return "mass cytometry"
    if dataset.about.format != "fcs":
        return ""
    return "mass cytometry" if tagged or has_events else "flow cytometry"


def with_instrument_aside(columns: Sequence[Column]) -> tuple[Column, ...]:
    """Scatter stays if there are not two markers without it."""
    phrases = {c.name: phrase_of(c.name) for c in columns if c.role == "feature"}
    aside = {
        n for n, words in phrases.items() if _BOOKKEEPING.fullmatch(words) or _GATING.search(words)
    }
    aside |= _without_a_marker(list(phrases))
    scatter = {name for name, words in phrases.items() if _SCATTER.fullmatch(words)}
    if len(phrases.keys() - aside - scatter) >= 2:
        aside |= scatter
    change = {"role": "annotation", "reason": _REASON} if aside != phrases.keys() else {}
    return tuple(c.model_copy(update=change) if c.name in aside else c for c in columns)


def _without_a_marker(names: Sequence[str]) -> set[str]:
    """Channels that are named by their metal alone, where others name what they stain."""
    tags = {name: tag[0] for name in names if (tag := _METAL_TAG.search(name))}
    bare = {n for n, tag in tags.items() if not re.sub(r"D[id]\b|[\W_]", "", n.replace(tag, " "))}
    are_named = len(tags) - len(bare) >= 3
    return {name for name in bare if are_named or _NO_ANTIBODY.search(tags[name])}


def cytometry(dataset: Dataset, sample: FeatureSample) -> Recipe:
    measures, columns = dataset.about.measures, dataset.about.columns
    steps = []
    if aside := [column.name for column in columns if column.reason == _REASON]:
        every = tuple(c.name for c in columns if c.role == "feature" or c.name in aside)
        text = f"Leave out the instrument’s channels: {listed(aside, 7)}"
        steps.append(Step(text=text, on={"features": ()}, off={"features": every}))
    if np.quantile(sample.values, 0.999) > _LARGEST_TRANSFORMED:
        cofactor = COFACTORS.get(measures, COFACTORS["mass cytometry"])
        steps.append(Step(text=f"Take arcsinh(x / {cofactor})", on={"arcsinh": cofactor}))
    return Recipe(
        name="cytometry",
        title="Cytometry",
        why=f"These are the channels of {measures if measures in COFACTORS else 'a cytometer'}.",
        steps=(*steps, UNSCALED),
        is_sure=measures in COFACTORS,
    )
