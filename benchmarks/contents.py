"""What it costs to show what rows and islands are: python -m benchmarks.contents [names] [pictures]

Both take 50,000 Fashion-MNIST images, with their 50 principal components as the reference.
"""

import io
import statistics
import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from PIL import Image
from scipy import sparse

import mapcheck
from benchmarks import fashion, machine, page
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.evidence.islands.grouping import Grouping
from mapcheck.compute.evidence.naming.captions import captioned
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.studies import label_audit
from mapcheck.compute.studies.map_tasks import graph_task

_ROWS, _GENES, _GENES_OF_A_ROW = 50_000, 20_000, 1000
_VOCABULARY, _WORDS_OF_A_TEXT = 30_000, 40
_CLUSTERS, _ROUNDS = 24, 9
_MOST_ADDED_BY_PICTURES = 0.1


def _cells_with_texts(rows: int) -> Reference:
    """Each row has simulated counts and words too, both of which follow its class."""
    import anndata

    random, classes = np.random.default_rng(0), fashion.classes()[:rows].astype(np.int32)
    steps = random.integers(1, 2 * _GENES // _GENES_OF_A_ROW - 3, (rows, _GENES_OF_A_ROW), np.int32)
    # Each class has one gene of its own.
    steps[:, 0], steps[:, 1] = classes, steps[:, 1] + 10
    genes = steps.cumsum(axis=1, dtype=np.int32).clip(max=_GENES - 1)
    values = random.integers(1, 6, genes.size, np.uint8).astype(np.float32)
    ends = np.arange(0, genes.size + 1, _GENES_OF_A_ROW, dtype=np.int32)
    counts = sparse.csr_matrix((values, genes.ravel(), ends), (rows, _GENES))
    words = (random.zipf(1.3, (rows, _WORDS_OF_A_TEXT)) + 50 * classes[:, None]) % _VOCABULARY
    texts = [" ".join(f"word{n}" for n in row) for row in words.tolist()]
    obs = pd.DataFrame({"label": classes, "text": texts}, [f"cell{n}" for n in range(rows)])
    var = pd.DataFrame(index=[f"GENE{n}" for n in range(_GENES)])
    with warnings.catch_warnings(action="ignore"):
        data = anndata.AnnData(counts, obs, var, obsm={"X_pca": fashion.components()[:rows]})
    return mapcheck.load(data)


def _name_and_audit(reference: Reference) -> list[float]:
    """Seconds for the UMAP, for the names and markers, and for the audit."""
    from sklearn.cluster import KMeans

    umap = machine.timed(lambda: mapcheck.project(reference, "umap"))[0]
    clusters = KMeans(_CLUSTERS, n_init=1, random_state=0).fit_predict(reference.matrix)
    naming, named = machine.timed(
        lambda: captioned(reference, Grouping.by_values(pd.Series(clusters)))
    )
    assert any(one.keywords for one in named.captions)
    assert any(one.markers for one in named.captions)
    runner = LocalRunner()
    # The maps have made this already.
    runner.result(graph_task(reference, 0))
    auditing = machine.timed(lambda: runner.run(label_audit.suspects(reference, "label"), ""))[0]
    return [umap, naming, auditing]


def names() -> bool:
    _name_and_audit(_cells_with_texts(6000))
    umap, naming, auditing = _name_and_audit(_cells_with_texts(_ROWS))
    machine.print_heading("UMAP", "Names and markers", "Label audit", "Together, against UMAP")
    ratio = (naming + auditing) / umap
    machine.print_row(
        [*(f"{seconds:.2f} s" for seconds in (umap, naming, auditing)), f"{ratio:.2f}"]
    )
    return ratio <= 1


def _write_with_pictures(folder: Path) -> dict[str, list[str]]:
    """The arguments that open each file, after those of its peer with no pictures."""
    points, images = fashion.components()[:_ROWS].astype(np.float32), fashion.pixels()[:_ROWS]
    images, encoded = images.reshape(-1, 28, 28), []
    (folder / "pictures").mkdir()
    for number, image in enumerate(images):
        Image.fromarray(image).save(file := io.BytesIO(), "png")
        encoded.append({"bytes": file.getvalue(), "path": None})
        (folder / f"pictures/{number}.png").write_bytes(file.getvalue())
    table = pd.DataFrame({"embedding": list(points)})
    table.to_parquet(folder / "plain.parquet")
    table.assign(image=encoded).to_parquet(folder / "bytes.parquet")
    table.assign(file=[f"{n}.png" for n in range(_ROWS)]).to_parquet(folder / "paths.parquet")
    np.savez(folder / "array.npz", embedding=points, images=images)
    return {
        "None": [str(folder / "plain.parquet")],
        "An array": [str(folder / "array.npz")],
        "Bytes in Parquet": [str(folder / "bytes.parquet")],
        "Paths": [str(folder / "paths.parquet"), "--images", str(folder / "pictures")],
    }


def pictures() -> bool:
    with tempfile.TemporaryDirectory() as folder:
        ways = _write_with_pictures(Path(folder))
        times: dict[str, list[float]] = {name: [] for name in ways}
        for _ in range(_ROUNDS):
            for name, arguments in ways.items():
                with page.serving(arguments) as dashboard:
                    times[name].append(dashboard.first_picture())
    medians = {name: statistics.median(seconds) for name, seconds in times.items()}
    machine.print_heading("Pictures", "Command to first map", "Range", "Added")
    for name, seconds in medians.items():
        span = f"{min(times[name]):.1f} to {max(times[name]):.1f} s"
        machine.print_row([name, f"{seconds:.1f} s", span, f"{seconds / medians['None'] - 1:+.0%}"])
    return max(medians.values()) < (1 + _MOST_ADDED_BY_PICTURES) * medians["None"]


if __name__ == "__main__":
    print(machine.describe("umap-learn", "pillow"))
    parts = {"names": names, "pictures": pictures}
    are_met = [parts[name]() for name in sys.argv[1:] or parts]
    sys.exit(0 if all(are_met) else "A target was missed.")
