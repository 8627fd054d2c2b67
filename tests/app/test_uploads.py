"""Files that are opened, joined and read again in the page."""

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

from mapcheck import InputError
from mapcheck.app import create_app
from mapcheck.app.runtime import Runtime
from mapcheck.app.server.rereading import AnnotationsEdit, edit_annotations, read_again
from mapcheck.app.server.stored_datasets import listing
from mapcheck.app.server.uploads import several_files
from mapcheck.app.state.usable_choices import usable_choices
from mapcheck.components.data.reference_form import TYPED_LABELS
from mapcheck.compute.claims.card_store import Cards
from mapcheck.compute.data.choices import Choices, ReferenceSpec
from mapcheck.compute.data.load_options import Reading


@pytest.fixture
def runtime(tmp_path):
    return Runtime(tmp_path / "home")


@pytest.fixture
def client(runtime):
    return create_app(runtime).server.test_client()


@pytest.fixture
def data(blobs):
    return blobs.drop(columns="kind")


@pytest.fixture
def meta(blobs):
    return blobs[["tag", "kind"]].assign(age=np.arange(120) * 7 % 50)[::-1]


def csv(frame):
    return frame.to_csv(index=False).encode()


def book(**sheets):
    with pd.ExcelWriter(content := io.BytesIO()) as writer:
        for name, frame in sheets.items():
            frame.to_excel(writer, sheet_name=name, index=False)
    return content.getvalue()


def body_of(files):
    listed = json.dumps([[name, len(content)] for name, content in files.items()])
    return b"".join([listed.encode(), b"\n", *files.values()])


def send(client, files):
    return client.put("/_upload?several", data=body_of(files)).json


def spec_of(runtime, name, **choices):
    return ReferenceSpec(dataset=name, choices=runtime.dataset(name).about.choices.but(**choices))


def edited(runtime, name, **edit):
    return edit_annotations(runtime, spec_of(runtime, name), AnnotationsEdit(**edit)).dataset


def listed(runtime):
    return [one.name for one in listing(Cards(runtime.workspace))]


def buttons_in(notice):
    """Each label, with what it asks for."""
    if isinstance(notice, list):
        return {label: asked for part in notice for label, asked in buttons_in(part).items()}
    props = notice["props"] if isinstance(notice, dict) else {}
    if "data-annotations" in props:
        return {props["children"]: json.loads(props["data-annotations"])}
    return buttons_in(props["children"]) if props else {}


def test_the_data_of_two_files_follows_from_their_contents_and_can_be_swapped(
    client, runtime, data, meta
):
    wordy = meta.assign(remark="a long remark that makes this the larger file")
    name = send(client, {"data.csv": csv(wordy), "metabolites.csv": csv(data)})["dataset"]
    assert listed(runtime) == ["metabolites.csv + data.csv"]
    swapped = edited(runtime, name, at=0, swap=True)
    assert listed(runtime) == ["data.csv + metabolites.csv"]
    assert edited(runtime, swapped, at=0, swap=True) == name


def test_annotations_that_name_the_columns_are_of_the_transposed_table(client, runtime, data, meta):
    genes = data.set_index("tag").T.reset_index()
    name = send(client, {"a.csv": csv(meta), "b.csv": csv(genes)})["dataset"]
    assert runtime.dataset(name).about.title == "b.csv, transposed + a.csv"


@pytest.mark.parametrize(
    ("column", "sample"),
    [
        ("/home/lab/run/data/aln/S{:02}.sorted.bam", "S{:02}"),
        ("S{:02}Aligned.sortedByCoord.out.bam", "S{}"),
        ("1{0:02}_S{0}_L001", "1{:02}"),
        ("S{}", "Sample_{}"),
    ],
)
@pytest.mark.parametrize("count", [5, 24])
def test_columns_are_named_in_any_spelling_that_joins(client, runtime, column, sample, count):
    random, numbers = np.random.default_rng(0), range(1, count + 1)
    genes = pd.DataFrame({"Geneid": [f"ENSG{n:011}" for n in range(300)], "Strand": "+"})
    genes["Chr"] = random.integers(1, 23, 300)
    genes[["Start", "End", "Length"]] = random.integers(1000, 10**7, (300, 3))
    genes[[column.format(n) for n in numbers]] = random.poisson(100, (300, count))
    samples = pd.DataFrame({"sample": map(sample.format, numbers), "dose": np.square(numbers)})
    name = send(client, {"a.csv": csv(samples[::-1]), "b.csv": csv(genes)})["dataset"]
    assert runtime.dataset(name).about.title == "b.csv, transposed + a.csv"
    assert runtime.dataset(name).table["dose"].tolist() == samples["dose"].tolist()


def test_outside_files_that_are_picked_together(client, runtime, shared):
    files = {n: (shared / "inputs" / n).read_bytes() for n in ("samples.csv", "metabolites.csv")}
    send(client, files)
    assert listed(runtime) == ["metabolites.csv + samples.csv"]


def test_a_refused_join_opens_the_data_and_takes_a_key(client, runtime, data, meta, blobs):
    few = meta.assign(tag=[*meta["tag"][:40], *(f"new{n}x" for n in range(80))])
    answer = send(client, {"a.csv": csv(data), "b.csv": csv(few.rename(columns={"tag": "tree"}))})
    assert answer["problem"].endswith("or choose the key.")
    assert list(buttons_in(answer["notice"])) == ["Join", "Join by position"]
    assert "kind" not in runtime.dataset(answer["dataset"]).table
    name = edited(runtime, answer["dataset"], at=0, joining={"on": ["tag=tree"]})
    assert runtime.dataset(name).table["kind"].dropna().tolist() == ["cedar"] * 40
    assert "Join" in buttons_in(client.get(f"/_datasets/{name}/annotations/0").json["notice"])
    # The key outlasts another reading, and the annotations can be taken off.
    again = read_again(runtime, spec_of(runtime, name), Reading(header=True)).dataset
    assert runtime.dataset(again).about.joins == ("by 'tag' and 'tree'",)
    assert "kind" not in runtime.dataset(edited(runtime, again, at=0)).table
    assert listed(runtime) == ["a.csv"]


def test_a_sheet_annotates_another_and_a_refused_one_offers_the_rest(client, runtime, data, meta):
    content = book(samples=meta[["tag", "kind"]], trees=data)
    refused = client.put("/_upload?name=b.xlsx&sheet=samples", data=content).json
    assert buttons_in(refused["notice"]) == {"trees": {"at": None, "joining": {"sheet": "trees"}}}
    name = client.put("/_upload?name=b.xlsx&sheet=trees", data=content).json["dataset"]
    name = edited(runtime, name, at=0, joining={"sheet": "samples"})
    assert runtime.dataset(name).table["kind"].tolist() == meta["kind"].tolist()[::-1]
    assert listed(runtime) == ["b.xlsx, trees + samples"]


def test_a_file_has_one_entry_and_goes_with_all_its_readings(client, runtime, data, meta):
    first = client.put("/_upload?name=a.csv", data=csv(data)).json["dataset"]
    selection = runtime.workspace.save_selection(first, [1, 2])
    second = read_again(runtime, spec_of(runtime, first), Reading(header=True)).dataset
    last = client.put(f"/_upload?name=b.csv&annotates={second}", data=csv(meta)).json["dataset"]
    runtime.workspace.save_deck([{"link": f"data={n}", "note": ""} for n in (first, last)])
    assert listed(runtime) == ["a.csv + b.csv"]
    assert len(Runtime(runtime.workspace.folder.parent).dataset(first).table) == 120
    assert runtime.workspace.selection(first, selection) == [1, 2]
    assert client.delete(f"/_datasets/{last}").json == {"deleted": last}
    assert [path for path in runtime.workspace.folder.rglob("*") if path.is_file()] == []


def test_a_file_that_is_opened_afresh_leaves_its_annotated_entry(client, runtime, data, meta):
    first = client.put("/_upload?name=a.csv", data=csv(data)).json["dataset"]
    last = client.put(f"/_upload?name=b.csv&annotates={first}", data=csv(meta)).json["dataset"]
    client.put("/_upload?name=a.csv", data=csv(data))
    assert sorted(listed(runtime)) == ["a.csv", "a.csv + b.csv"]
    client.delete(f"/_datasets/{last}")
    assert runtime.dataset(first).files[0].path.read_bytes() == csv(data)


def test_a_change_of_header_keeps_the_choices(client, runtime, data):
    name = client.put("/_upload?name=a.csv", data=csv(data)).json["dataset"]
    chosen = {"roles": {"width": "ignored"}, "weights": {"mass": 3}, "metric": "manhattan"}
    before = spec_of(runtime, name, **chosen)
    bare = read_again(runtime, before, Reading(header=False))
    assert (bare.choices.roles, bare.choices.weights) == ({"column 3": "ignored"}, {"column 5": 3})
    assert read_again(runtime, bare, Reading()) == before
    assert listed(runtime) == ["a.csv"]


def test_one_bad_weight_spares_the_others():
    asked = {"weights": {"a": -2, "b": "3", "c": "heavy"}, "scale": "robust"}
    choices, [cause] = usable_choices(Choices(weights={"a": 5, "d": 2}), asked)
    assert (choices.weights, choices.scale) == ({"a": 5, "b": 3}, "robust")
    assert cause.startswith("a is -2")


def test_a_bad_number_is_named_as_its_box_is():
    asked = {"variable_features": 0.5, "first_component": 0}
    _, causes = usable_choices(Choices(), asked, TYPED_LABELS)
    assert causes == [
        "Most variable is 0.5, but it should be a whole number.",
        "First one kept is 0, but it should be greater than or equal to 1.",
    ]


def test_a_folder_of_parts_opens_as_one_file(client, runtime, data, meta):
    parts = {f"trees/part-{n}.parquet": data[n * 40 :][:40].to_parquet() for n in range(3)}
    name = send(client, {**parts, "trees/.DS_Store": b"x", "kinds.csv": csv(meta)})["dataset"]
    assert (listed(runtime), len(runtime.dataset(name).table)) == (["trees + kinds.csv"], 120)
    with zipfile.ZipFile(runtime.dataset(name).files[0].path) as archive:
        assert {one: archive.read(one) for one in archive.namelist()} == parts


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (body_of({"../a.csv": b"1"}), "cannot be the name"),
        (body_of({"/a.csv": b"1"}), "cannot be the name"),
        (body_of(dict.fromkeys(("a.csv", "b.csv", "c.csv"), b"1")), "one file or folder, or two"),
        (body_of({"a/.DS_Store": b"1"}), "empty"),
        (body_of({"a.csv": b"123"})[:-1], "cut short"),
        (b'[["a.csv", 1e3]]\n', "damaged"),
        (b'[["a.csv", 99999999999]]\n', "larger than the limit"),
    ],
)
def test_uploads_that_cannot_be_unpacked(tmp_path, body, cause):
    with pytest.raises(InputError, match=cause):
        several_files(io.BytesIO(body), tmp_path)
