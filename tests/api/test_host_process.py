"""mapcheck as a guest in the user's process."""

import subprocess
import sys
import threading

import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

import mapcheck
from mapcheck.compute.threads import one_blas_thread

NOISE = np.random.default_rng(0).normal(size=(80, 4))


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def output_of(code):
    return subprocess.check_output([sys.executable, "-c", code], text=True, timeout=400).strip()


def test_two_threads_that_overlap_leave_blas_as_it_was():
    mapcheck.project(NOISE, "pca")
    has_entered, may_leave = threading.Event(), threading.Event()

    def second():
        with one_blas_thread():
            has_entered.set()
            may_leave.wait()

    before, thread = blas_threads(), threading.Thread(target=second)
    if before == {1}:
        pytest.skip("BLAS has one thread already")
    with one_blas_thread():
        thread.start()
        has_entered.wait()
    while_second_works = blas_threads()
    may_leave.set()
    thread.join()
    assert (1 in while_second_works, blas_threads()) == (True, before)


def test_the_callers_own_limit_is_lowered_for_a_while_and_then_put_back():
    with threadpool_limits(2, "blas"):
        with one_blas_thread():
            assert 1 in blas_threads()
        assert blas_threads() == {2}


def test_a_fit_leaves_umap_and_numba_as_they_were():
    import numba
    from tqdm.auto import tqdm
    from umap import distances, layouts

    njit, threads = numba.njit, numba.get_num_threads()
    mapcheck.project(NOISE, "umap", layout="stock")
    assert (layouts.tqdm, numba.njit, numba.get_num_threads()) == (tqdm, njit, threads)
    assert "compile" not in vars(distances.euclidean)


def test_umap_still_fits_if_it_has_no_progress_bar_to_replace(monkeypatch):
    from mapcheck.compute.maps.umap import umap_learn

    expected = mapcheck.project(NOISE, "umap", layout="stock").coords
    monkeypatch.setattr(umap_learn._umap, "layouts", None)
    assert (mapcheck.project(NOISE, "umap", layout="stock").coords == expected).all()


@pytest.mark.slow
def test_umap_that_is_first_imported_by_us_is_the_plain_one():
    code = """
import sys, numba, numpy, mapcheck
mapcheck.project(numpy.random.default_rng(0).normal(size=(50, 3)), "umap", layout="stock")
modules = [m for name, m in sys.modules.items() if name.startswith(("umap", "pynndescent"))]
compiled = numba.core.dispatcher.Dispatcher
kernels = [f for m in modules for f in vars(m).values() if isinstance(f, compiled)]
print(len(kernels) > 100, any("compile" in vars(f) for f in kernels))
"""
    assert output_of(code) == "True False"


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="other systems do not fork by default")
def test_a_fork_pool_after_a_fit_works_or_gives_the_remedy():
    code = """
import multiprocessing, numpy, mapcheck
data = numpy.random.default_rng(0).normal(size=(1500, 5))
def fit(name):
    try:
        return mapcheck.fidelity(data, mapcheck.project(data, name)).overlap[9]
    except mapcheck.InputError as error:
        return str(error)
names = ["pca", "tsne", "umap", "pacmap"]
before = [fit(name) for name in names]
with multiprocessing.get_context("fork").Pool(2) as pool:
    for first, second in zip(before, pool.map_async(fit, names).get(200)):
        print("same" if first == second else second)
"""
    pca, tsne, *others = output_of(code).splitlines()
    assert (pca, tsne, len(others)) == ("same", "same", 2)
    assert all(line == "same" or 'get_context("spawn")' in line for line in others)
