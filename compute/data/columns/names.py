"""What a column's name says about it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from itertools import takewhile

_ID_WORDS = {"id", "uuid", "guid", "barcode", "sku", "mrn", "ssn", "isbn", "entrez", "pmid"}
_ID_NAMES = {"index", "idx", "row", "rowid", "rowname", "rownames", "obs names", "key", "no", "nr"}
_ID_NAMES |= {"phone", "telephone", "ean", "upc", "level 0", "iid"}
_NUMBERED_THINGS = {
    *("sample", "row", "record", "serial", "case", "account", "order", "phone", "code"),
    *("customer", "patient", "subject", "invoice", "ticket", "employee"),
    *("user", "client", "product", "item", "cell", "gene", "student", "member", "participant"),
}
_NUMBER_WORDS = {"number", "no", "nr", "num"}
_OUTCOME_WORDS = {"label", "labels", "class", "target", "outcome"}
# Outcomes that are amounts. After another word, as in "sleep quality", they are measurements.
_SCORE_NAMES = {"quality"}
_RESULT_WORDS = {
    *("cluster", "segment", "species", "variety", "cultivar", "digit", "diagnosis"),
    *("churn", "churned", "exited", "attrition", "survived", "fraud", "leiden", "louvain"),
}
_RESULT_WORDS |= {"clusters", "kmeans", "dbscan", "hdbscan", "encoded"}
_DESIGN_WORDS = {"batch", "fold", "split", "site", "replicate", "subject", "patient", "donor"}
_CLUSTERING_WORDS = {"cluster", "clusters", "clustering", "leiden", "louvain", "kmeans", "snn"}
_CLUSTERING_WORDS |= {"dbscan", "hdbscan", "gmm", "community", "phenograph", "flowsom", "segment"}
_CLUSTERING_METHODS = _CLUSTERING_WORDS - {
    "cluster",
    "clusters",
    "clustering",
    "community",
    "segment",
}
_BATCH_WORDS = {
    *("batch", "site", "source", "donor", "plate", "lab", "run", "operator", "system", "lane"),
    *("patient", "subject", "sample", "replicate", "chip", "library", "instrument", "machine"),
    *("scanner", "device", "centre", "center", "hospital", "study", "cohort", "platform", "orig"),
    *("tech", "technology", "protocol", "chemistry", "flowcell", "dataset", "vendor", "session"),
}
_KIND_WORDS = {"type", "types", "celltype", "subtype", "kind", "annotation", "ident", "lineage"}
_KIND_WORDS |= {"state", "population", "category", "topic", "condition", "treatment", "disease"}
_KIND_WORDS |= {"body", "tissue", "organ", "habitat"}
_CODE_WORDS = {"group", "category", "type", "year", "zip", "zipcode", "postcode", "topic"}
# What Qualtrics, SurveyMonkey and LimeSurvey record beside the answers, without spaces.
_SURVEY_RECORDS = {
    *("startdate", "enddate", "recordeddate", "status", "responsetype", "progress", "finished"),
    *("durationinseconds", "responseid", "ipaddress", "locationlatitude", "locationlongitude"),
    *("externalreference", "externaldatareference", "distributionchannel", "userlanguage"),
    *("recipientlastname", "recipientfirstname", "recipientemail", "qrecaptchascore"),
    *("respondentid", "collectorid", "datecreated", "datemodified", "customdata1"),
    *("submitdate", "lastpage", "startlanguage", "seed", "datestamp", "interviewtime"),
}
_SURVEY_MARKS = {"responseid", "collectorid", "lastpage"}
_SURVEY_TIMERS = ("firstclick", "lastclick", "pagesubmit", "clickcount")
_TIME_NAMES = {"date", "timestamp", "datetime"}
_MOMENT_WORDS = {*_TIME_NAMES, "when", "day", "time", "at", "created", "updated", "dob", "joined"}
# Seurat makes "umapharmony" of "umap.harmony". Sulphate is no PHATE.
_MAP_METHOD = (
    r"(?:umap|tsne)[a-z]*?|t sne|pacmap|trimap|\bphate|densmap|localmap|largevis|isomap|n?mds"
)
_AXIS = r"[xyz]|\d+|one|two|three"
# Such as "UMAP_1", "wnnUMAP2", "tsne_harmony_x", "umap3d_z", "pca_x" and "x_umap".
_MAP_AXIS = re.compile(
    rf"(?:x )?(?P<map>.*?(?:{_MAP_METHOD})(?:[23]d)?(?: .+(?= ))?|pca(?= ?[xyz]$))"
    rf" ?(?P<axis>{_AXIS})"
    rf"|(?P<axis_first>[xyz]) (?P<map_last>{_MAP_METHOD})"
)
_AXIS_ORDER = {"x": 1, "y": 2, "z": 3, "one": 1, "two": 2, "three": 3}
_OUR_RESULT = re.compile(
    r".+ (errors|false penalty|missing penalty) k\d+|own( .+)? [xyz]|island label|mapcheck .+"
)
_COMPONENT_STEMS = {"pc", "pca", "x_pca", "obsm/x_pca", "obsm/pca", "component", "comp", "pcs"}
_CORRECTIONS = r"harmony|scvi|scanvi|scanorama|mnn"
_CORRECTED = re.compile(rf"{_CORRECTIONS}|integrated|corrected", re.IGNORECASE)
# As Seurat names them. An "integrated density" is a measurement.
_CORRECTED_STEM = re.compile(rf".*({_CORRECTIONS}).*|integrated[\W_]?(cca|rpca|dr|lsi)?")
_REDUCTION_WORDS = {"pca", "rpca", "lsi", "svd"}
# What single-cell tools write about each cell.
_CELL_TOTAL = re.compile(r"n ?(count|feature) \w+|n ?(counts|genes|umi)\b.*|total counts")
_EMBEDDING_STEMS = {"emb", "embed", "embedding", "embeddings", "vec", "vector", "dim", "latent"}
_AFTER_THE_NOUN = {"id", "name", "no", "nr", "num", "number", "code", "key", "type", "date"}


def phrase_of(name: str) -> str:
    """Its words in lower case, between single spaces."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name)
    return " ".join(re.findall(r"[^\W_]+", spaced.casefold()))


def stem_of(name: str) -> str:
    """The "pc" of "PC_12"."""
    return re.sub(r"[\W_]*\d+\]?$", "", name).lower()


def names_an_id(phrase: str) -> bool:
    words = phrase.split()
    if not words or phrase in _ID_NAMES or words[-1] in _ID_WORDS or words[0] in _ID_WORDS:
        return True
    if words[-1].endswith("id") and words[-1][:-2] in _NUMBERED_THINGS:
        return True
    return len(words) > 1 and words[-1] in _NUMBER_WORDS and words[-2] in _NUMBERED_THINGS


def survey_records(phrases: Mapping[str, str]) -> set[str]:
    """The columns that a survey tool adds to the answers, if these are those of its export."""
    bare = {name: phrase.replace(" ", "") for name, phrase in phrases.items()}
    found = {name for name in bare if bare[name] in _SURVEY_RECORDS}
    if len(found) < 3 or _SURVEY_MARKS.isdisjoint(bare.values()):
        return set()
    return found | {name for name in bare if bare[name].endswith(_SURVEY_TIMERS)}


def names_a_unit(phrase: str) -> bool:
    """What a row may be one of: a sample, a patient."""
    return phrase in _NUMBERED_THINGS


def names_a_clustering(phrase: str) -> bool:
    words = {*re.findall(r"[^\W\d]+", phrase.replace("k means", "kmeans"))}
    return bool(words & _CLUSTERING_WORDS)


def names_a_clustering_method(phrase: str) -> bool:
    """Anywhere in it, as in RNA_snn_res.0.5. Unlike "cluster size", that can only be a label."""
    words = re.sub(r"\b(flow|pheno|k) (?=som|graph|means)", r"\1", phrase).split()
    return not _CLUSTERING_METHODS.isdisjoint(words)


def is_named_as_a_batch(column: str) -> bool:
    """By its last noun: "source system" is one, and "device protection" is not."""
    phrase = phrase_of(column)
    nouns = [w for w in phrase.split() if w not in _AFTER_THE_NOUN and not w.isdecimal()]
    if not nouns or not names_a_batch(phrase):
        return False
    return names_a_batch(nouns[-1]) or not {"batch", "orig"}.isdisjoint(nouns)


def names_a_batch(phrase: str) -> bool:
    """How, where or from whom the rows were gathered."""
    words = {*phrase.removesuffix("id").split()}
    return "orig" in words or (bool(words & _BATCH_WORDS) and not names_what_rows_are(phrase))


def names_what_rows_are(phrase: str) -> bool:
    """A cell type, a diagnosis or a cluster: to centre within it would take out the subject."""
    words = {*phrase.split()}
    return bool(words & (_KIND_WORDS | _OUTCOME_WORDS | _RESULT_WORDS)) or names_a_clustering(
        phrase
    )


def names_an_outcome(phrase: str) -> bool:
    return phrase in _OUTCOME_WORDS or phrase in _SCORE_NAMES


def names_a_label(phrase: str) -> bool:
    """Of something to explain, or of the design of a study."""
    return _ends_in(phrase, _OUTCOME_WORDS, _RESULT_WORDS, _DESIGN_WORDS) or phrase == "y"


def names_a_code(phrase: str) -> bool:
    """Of whole numbers that stand for groups."""
    vocabularies = _OUTCOME_WORDS, _RESULT_WORDS, _DESIGN_WORDS, _CODE_WORDS
    return _ends_in(phrase, *vocabularies) or phrase.endswith(" code")


def names_a_date(phrase: str) -> bool:
    return phrase in _TIME_NAMES


def hints_at_a_date(phrase: str) -> bool:
    return not _MOMENT_WORDS.isdisjoint(phrase.split())


def map_axis(phrase: str) -> tuple[str, int] | None:
    """The map whose axis this is, and a number that puts its axes in order."""
    if (found := _MAP_AXIS.fullmatch(phrase)) is None:
        return None
    axis = found["axis"] or found["axis_first"]
    return found["map"] or found["map_last"], _AXIS_ORDER.get(axis) or int(axis[:9])


def axes_by_map(columns: Iterable[str]) -> dict[str, list[str]]:
    """Of the columns that are named like axes, those of each map in their order."""
    found: dict[str, list[str]] = {}
    axes = {name: axis for name in columns if (axis := map_axis(phrase_of(name)))}
    for name in sorted(axes, key=lambda name: axes[name][1]):
        found.setdefault(axes[name][0], []).append(name)
    return found


def names_our_result(phrase: str) -> bool:
    return _OUR_RESULT.fullmatch(phrase) is not None


def names_our_annotation(name: str) -> bool:
    return name.removeprefix("obsm/").startswith("mapcheck_")


def names_components(stem: str) -> bool:
    return stem in _COMPONENT_STEMS


def names_a_batch_correction(name: str) -> bool:
    return _CORRECTED.search(name) is not None


def names_a_reduction(stem: str) -> bool:
    """Principal components, or what stands in their place."""
    is_named = not _REDUCTION_WORDS.isdisjoint(phrase_of(stem).split())
    return names_components(stem) or is_named or _CORRECTED_STEM.fullmatch(stem) is not None


def names_a_cell_total(phrase: str) -> bool:
    return _CELL_TOTAL.fullmatch(phrase) is not None


def names_an_embedding(stem: str) -> bool:
    return stem in _EMBEDDING_STEMS


def _ends_in(phrase: str, *vocabularies: set[str]) -> bool:
    last = phrase.rpartition(" ")[2]
    return any(last in words for words in vocabularies) and "per" not in phrase.split()


def common_prefix(texts: Sequence[str]) -> str:
    shared = takewhile(lambda letters: len(set(letters)) == 1, zip(*texts, strict=False))
    return "".join(letters[0] for letters in shared)
