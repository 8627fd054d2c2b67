"""A paragraph for the methods section of a paper."""

from collections.abc import Sequence
from importlib.metadata import version

from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.tuning.candidates import in_brief
from mapcheck.compute.evidence.tuning.clusterings import Clustering, finest_of
from mapcheck.compute.evidence.tuning.search_log import Trial
from mapcheck.compute.evidence.tuning.tuning_sentences import Outcome
from mapcheck.compute.maps.method import Method
from mapcheck.compute.maps.tsne import EARLY_ITERATIONS, LATE_ITERATIONS, TSNE
from mapcheck.compute.maps.umap import UMAP
from mapcheck.compute.neighbours.metrics import PRECOMPUTED
from mapcheck.compute.sampling import ROWS_OF_A_PREVIEW, is_large

_LIBRARIES = ("mapcheck", "umap-learn", "openTSNE", "scikit-learn", "numpy")
_METRICS = {"cosine": "cosine", "correlation": "correlation", "braycurtis": "Bray-Curtis"}


def methods_paragraph(
    reference: Reference, outcome: Outcome, clusterings: Sequence[Clustering]
) -> str:
    method = outcome.best.method
    libraries = [*_LIBRARIES, *filter(None, [method.extra])]
    said = [
        _on_reference(reference),
        _on_map(method, len(reference)),
        _on_search(outcome),
        _on_scores(outcome),
        _on_clusterings(clusterings),
        f"Software: {', '.join(f'{name} {version(name)}' for name in libraries)}.",
    ]
    return " ".join(filter(None, said))


def _on_reference(reference: Reference) -> str:
    rows, *steps = reference.summary
    rows = rows.removeprefix("all ")
    if reference.metric == PRECOMPUTED:
        return f"The reference space was a given matrix of distances among {rows}."
    metric = _METRICS.get(reference.metric, reference.metric.capitalize())
    said = f"The reference space was {rows} by {', '.join(steps[:-1])}, with {metric} distance."
    if embedded := reference.embedded:
        said += f" The vectors were made by {embedded.in_words}."
    if (recipe := reference.recipe) and (taken := recipe.steps_taken(reference.choices)):
        said += f" Preprocessing: {'; '.join(s.text[:1].lower() + s.text[1:] for s in taken)}."
    return said


def _on_map(method: Method, rows: int) -> str:
    how = "as implemented in mapcheck"
    if isinstance(method, TSNE):
        how = (
            "as implemented in mapcheck, with the optimiser settings of openTSNE "
            f"({EARLY_ITERATIONS} early and {LATE_ITERATIONS} further iterations)"
        )
    elif isinstance(method, UMAP):
        how = f"using {'umap-learn' if method.is_classic else 'mapcheck'}’s {method.variant(rows)}"
    if method.graph_width:
        kind = "approximate" if is_large(rows) else "exact"
        how += (
            f", from {kind} nearest neighbours, a PCA start and seed {getattr(method, 'seed', 0)}"
        )
    return f"The map is {in_brief(method)}, {how}."


def _on_search(outcome: Outcome) -> str:
    tried = [one.method for one in outcome.ranking.settings if one.method in outcome.candidates]
    sample = ""
    if outcome.rows < outcome.all_rows:
        sample = (
            f" on a random sample of {outcome.rows:,} rows, and then applied unchanged to all rows"
        )
    if not tried[1:]:
        return f"It is the default, and the only setting that was scored{sample}."
    labels = joined([*dict.fromkeys(method.label for method in tried)])
    cut = "" if outcome.log.is_complete else " (a search ended by its time limit)"
    verdicts = " and agreement of islands with mapcheck’s boundary test"
    by = f"local and global fidelity{verdicts * outcome.ranking.weighs_faults}"
    said = f"It was chosen among {len(tried)} settings of {labels}{cut} by {by}{sample}."
    if outcome.is_overturned:
        said += f" {in_brief(outcome.ranking.best.method)} led there, but did worse on more rows."
    return said


def _on_scores(outcome: Outcome) -> str:
    best, default, k = outcome.best.first, outcome.ranking.default.first, outcome.k
    where = "The map" if outcome.rows == outcome.all_rows else "On the sample, the map"
    said = (
        f"{where} kept {best.scores.overlap:.1%} of each row’s {k} nearest neighbours "
        f"(trustworthiness {best.scores.trustworthiness:.3f}), and its distances had a Spearman "
        f"correlation of {best.scores.geodesic:.2f} with geodesic distances in the neighbour "
        "graph, over sampled pairs"
    )
    if best is not default:
        said += (
            f"; the baseline, {in_brief(default.method)}, scored {default.scores.overlap:.1%}, "
            f"{default.scores.trustworthiness:.3f} and {default.scores.geodesic:.2f}"
        )
    said += ". These scores also guided the choice." if outcome.tried > 1 else "."
    said += _on_islands(best)
    if (recheck := outcome.log.recheck) and not outcome.is_overturned:
        ours, theirs = recheck.leader, recheck.default
        said += (
            f" Fitted again on {recheck.rows:,} rows, it kept {ours.overlap:.1%} of neighbours "
            f"(default {theirs.overlap:.1%}; estimated from {ROWS_OF_A_PREVIEW:,} random rows), "
            f"with a correlation of {ours.geodesic:.2f} (default {theirs.geodesic:.2f})."
        )
    return said


def _on_islands(trial: Trial) -> str:
    if trial.torn is None:
        return " Its islands were not tested."
    torn = counted(trial.torn, "gap") if trial.torn else "no gap"
    return (
        f" It showed {counted(trial.islands, 'island')}, with {torn} found to lie inside a "
        f"continuum, and hid {trial.hidden or 'none'} of the boundaries found on other maps."
    )


def _on_clusterings(clusterings: Sequence[Clustering]) -> str:
    if not clusterings:
        return ""
    among = f"Of {counted(len(clusterings), 'clustering')}"
    finest = finest_of(clusterings)
    least = finest.clusters if finest else 1
    unsure = [c.name for c in clusterings if c.verdict == "cannot tell" and c.clusters > least]
    open_question = f"; the question remained open for {joined(unsure)}" * bool(unsure)
    shown = "shown to have a boundary between every pair of clusters"
    if finest is None:
        return f"{among}, none was {shown}{open_question}."
    named = f"{finest.name} ({finest.clusters} clusters)"
    return f"{among}, {named} was the finest {shown}{open_question}."
