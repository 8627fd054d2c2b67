"""The counts recipe against scanpy's same steps: python -m benchmarks.counts [PYTHON]

PYTHON is an interpreter that has scanpy, if this one has not. Each run is a process of its own,
which reads a sparse 20,000 x 20,000 .h5ad and ends with 50 principal components.
"""

import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import sparse

from benchmarks import machine

_CELLS = _GENES = 20_000
_KINDS, _ROUNDS = 12, 3
_TIMED = """
import sys, time
{imports}
start = time.perf_counter()
{steps}
assert components.shape == (20_000, 50)
print(time.perf_counter() - start)
"""
_PROGRAMS = {
    "mapcheck": _TIMED.format(
        imports="import anndata, sklearn.decomposition; from mapcheck import load",
        steps="components = load(sys.argv[1]).matrix",
    ),
    "scanpy": _TIMED.format(
        imports="import scanpy as sc, sklearn.decomposition",
        steps="""
cells = sc.read_h5ad(sys.argv[1])
sc.pp.normalize_total(cells)
sc.pp.log1p(cells)
sc.pp.highly_variable_genes(cells, n_top_genes=2000)
sc.pp.pca(cells, 50)
components = cells.obsm["X_pca"]
""",
    ),
}


def write_counts(path: Path) -> float:
    """Gives the share of the cells that are not zero."""
    import anndata

    random = np.random.default_rng(0)
    changes = random.normal(size=(_KINDS, _GENES)) * (random.random((_KINDS, _GENES)) < 0.1)
    shares = random.lognormal(0, 2, _GENES) * np.exp(changes)
    shares /= shares.sum(axis=1, keepdims=True)
    blocks = []
    for _ in range(_CELLS // 500):
        means = random.lognormal(8.3, 0.5, (500, 1)) * shares[random.integers(_KINDS, size=500)]
        blocks.append(sparse.csr_matrix(random.poisson(means), dtype=np.float32))
    obs, var = (
        pd.DataFrame(index=pd.Index([f"{stem}{n}" for n in range(count)], dtype=object))
        for stem, count in (("cell", _CELLS), ("G", _GENES))
    )
    data = anndata.AnnData(sparse.vstack(blocks, "csr"), obs=obs, var=var)
    data.write_h5ad(path)
    return float(data.X.nnz / (_CELLS * _GENES))


def run(python: str, program: str, path: Path) -> tuple[float, float, float]:
    """Seconds for the steps, seconds for the process, and gigabytes."""
    command = [python, "-W", "ignore", "-c", program, str(path)]
    with (
        subprocess.Popen(command, stdout=subprocess.PIPE) as process,
        machine.peak_memory(process.pid) as peak,
    ):
        seconds, (out, _) = machine.timed(process.communicate)
        return float(out), seconds, peak()


def main() -> None:
    pythons = {"mapcheck": sys.executable, "scanpy": next(iter(sys.argv[1:]), sys.executable)}
    with tempfile.TemporaryDirectory() as folder:
        filled = write_counts(path := Path(folder, "counts.h5ad"))
        # The first round warms the disk's cache, and numba's.
        rounds = [
            {name: run(pythons[name], program, path) for name, program in _PROGRAMS.items()}
            for _ in range(1 + _ROUNDS)
        ][1:]
    title = f"20,000 x 20,000 counts, {filled:.0%} not zero"
    machine.print_heading(title, "mapcheck", "scanpy", "ratio")
    for n, label in enumerate(("the steps, s", "with imports, s", "peak memory, GB")):
        ours, theirs = (statistics.median(one[name][n] for one in rounds) for name in _PROGRAMS)
        machine.print_row([label, f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}"])


if __name__ == "__main__":
    main()
