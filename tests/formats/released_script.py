"""A program written against release c31d0f1, using all that its docs/interface.md lists.

It passes under that release, and must pass under every later one. It is never edited.
"""

import json
import subprocess
import sys
import urllib.request
from pathlib import Path

import numpy as np
import pandas as pd

import mapcheck


def has(value, names):
    for name in names.split():
        assert name in value if isinstance(value, dict) else hasattr(value, name), name


def run(line, status=0):
    words = [sys.executable, "-m", "mapcheck", *line.split(), "--json"]
    done = subprocess.run(words, capture_output=True, text=True)
    assert done.returncode == status, (line, done.stderr)
    return json.loads(done.stdout) if status < 2 else done.stderr


random = np.random.default_rng(0)
side = np.arange(100) % 2
table = pd.DataFrame(random.normal(size=(100, 4)), columns=list("abcd"))
table["a"] += 16 * side
table = table.assign(u=table["a"], v=table["b"], region=np.where(side, "south", "north"))
table = table.assign(
    site=random.choice(["kent", "fife"], 100), spend=3 * side + random.normal(size=100)
)
table.to_csv("t.csv", index=False)

data = mapcheck.load("t.csv", features=list("abcd"), scale="none", map=("u", "v"), meta=None)
has(data, "matrix ids positions features annotations scale metric shares warnings")
other = mapcheck.load(
    table, sheet=None, header=None, encoding=None, transpose=False, exclude="u,v", categories=False,
    coding="onehot", missing="drop", log=True, batch="site", scale="robust", weights={"a": 2},
    components=3, sample=60, metric="Cosine",
)  # fmt: skip
assert other.matrix.shape == (60, 3)
tsne = mapcheck.project(data, "t-SNE", perplexity=10, seed=1, init="library", gradient="fast")
has(tsne, "coords method parameters metric explained_variance neighbour_recall")
assert (tsne.method, tsne.parameters["perplexity"], tsne.parameters["init"]) == ("tsne", 10, "pca")
umap = mapcheck.project(data.matrix, method="umap", metric="manhattan", n_neighbors=8, min_dist=0.2)
assert mapcheck.project(data, umap.method, **umap.parameters).coords.shape == (100, 2)
scores = mapcheck.fidelity(data, table[["u", "v"]], max_k=20, metric=None, exact=True)
has(scores, "k continuity overlap distance_correlation distance_correlation_estimated estimated")
has(scores, "rows_scored margin")
has(scores.row_errors(5), "rows count false_penalty missing_penalty")
has(scores.curves(np.arange(10)), "k trustworthiness continuity overlap margin")
assert 0.9 < scores.trustworthiness[9] < 1
found = mapcheck.boundary(data, side == 0, np.flatnonzero(side), metric=None)
assert (found.kind, len(found.rows_between)) == ("gap", 0)
for groups in (None, tsne, table[["u", "v"]], "region", side, {"south": np.flatnonzero(side)}):
    report = mapcheck.islands(data, groups, stability=groups is tsne)
    has(report, "summary pairs findings notes")
    has(report.islands[0], "name size rows boundary nearest stability merges_with explained_by")
    assert [island.boundary for island in report.islands] == ["gap", "gap"]
has(mapcheck.intrinsic_dimension(data), "estimate interval enough_rows levels_off k curves")

stability, structure = mapcheck.stability, mapcheck.structure
has(stability.atlas(data, tsne, "perplexity").maps[0], "label rows coords islands agreement")
has(stability.surface(data, "tsne", of="partition"), "scales columns values means sensitive_to")
assert list(stability.instability(data, "tsne").values) == ["tsne"]
has(stability.nulls(data, "tsne").real, "name meaning coords islands masses silhouettes is_beaten")
assert len(stability.line_up(data, "tsne", null="gaussian", turn=1).maps) == 10
assert stability.reduction(data, "region", "tsne").left_out == ["your map"]
assert list(structure.distances(data).correlation) == ["pca", "tsne", "umap"]
assert list(structure.density(data, "own", tsne).correlation) == ["own", "tsne"]
has(
    structure.components(data, (1, 3), outcome="spend"), "variances shares loadings carried warning"
)
has(structure.affinities(data, tsne, row=3, n_neighbors=9), "edges row summary caveat")
assert structure.topology(data, "pca").data.components == 2
has(structure.trajectory(data, time="spend"), "order on_the_way path is_connected agreement")
try:
    mapcheck.project(data, "nothing")
    raise AssertionError("an unknown method was accepted")
except mapcheck.InputError:
    pass

reading = "t.csv --features a,b --features c,d --scale none --weight a=1 --header --seed 2"
has(
    run(f"inspect {reading}"), "rows rows_used features dimensions joins reference warnings columns"
)
maps = run(f"score {reading} --map u,v --method pca,tsne --k 7 --perplexity 9 --out r.csv")["maps"]
assert [(one["name"], one["k"]) for one in maps] == [("own", 7), ("pca", 7), ("tsne", 7)]
assert (maps[0]["parameters"], maps[2]["parameters"]["seed"]) == ({"columns": ["u", "v"]}, 2)
assert {"row", "own_x", "tsne_y", "pca_errors_k7", "reference"} <= set(pd.read_csv("r.csv"))
has(run(f"islands {reading} --groups region --no-stability"), "summary islands pairs findings")
Path("claim.toml").write_text("""statement = "Two regions"
kind = "clusters"
data = "t.csv"
features = ["a", "b", "c", "d"]
scale = "none"
groups = "region"
external = "spend"
nuisance = ["site"]
perplexity = 12
""")
card = run("check claim.toml --out card.json")
assert card["outcome"] == "supported"
assert run("replay card.json")["alike"]
assert run("cards")["cards"][0]["card"] == card["card"]
has(run(f"report {reading} --method pca,tsne --no-stability --no-ids"), "out row_values summarised")
assert run("datasets")["datasets"][0]["cards"] == 1
assert "no column" in run("inspect t.csv --features absent", status=2)

dashboard = mapcheck.show(data, port=0, browser=False, block=False)
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
with opener.open(f"{dashboard.url}healthz") as answer:
    assert answer.status == 200
dashboard.stop()
print("passed")
