import sys
import threading

import numba
import numpy as np
import pytest

from mapcheck.compute.maps import lazy_numba
from mapcheck.compute.maps.lazy_numba import compiling_on_first_call


def test_a_declared_signature_is_compiled_on_the_first_call_and_still_holds():
    eager = numba.njit
    with compiling_on_first_call():
        third = numba.njit("f4(f4)")(lambda x: x / 3)
        unused = numba.njit(["i8(i8)"], fastmath=True)(lambda x: x)
    assert numba.njit is eager
    assert third.signatures == []
    assert third(1) == third(1.0) == np.float32(1 / 3)
    assert unused.signatures == []
    with pytest.raises(TypeError):
        unused("text")


def test_a_call_from_compiled_code_gets_the_declared_signature_too():
    with compiling_on_first_call():
        third = numba.njit("f4(f4)")(lambda x: x / 3)
        outer = numba.njit(lambda x: third(x) + 0.0)
    assert outer(1.0) == np.float32(1 / 3)


def test_a_library_is_imported_plainly_where_the_patch_fails(tmp_path, monkeypatch, caplog):
    source = "import numba\nthird = numba.njit('f4(f4)')(lambda x: x / 3)\n"
    for name in ("lazily", "plainly"):
        (tmp_path / f"{name}.py").write_text(source)
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(lazy_numba, "_is_our_process", threading.Event())
    lazy_numba.allow_lazy_compilation()
    assert lazy_numba.import_compiled("lazily").third.signatures == []
    monkeypatch.setattr(lazy_numba, "_PARTS_USED", ("dropped_in_a_later_numba",))
    assert len(lazy_numba.import_compiled("plainly").third.signatures) == 1
    assert "could not be put off" in caplog.text
