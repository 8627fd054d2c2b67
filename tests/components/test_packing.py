import numpy as np
import pytest

from mapcheck.components.common.packing import packed_points


@pytest.mark.parametrize(
    ("offset", "scale", "dtype"), [(0, 1, "f4"), (1e9, 1, "f8"), (0, 1e-60, "f8")]
)
def test_a_large_map_loses_no_digit_that_a_zoom_would_show(offset, scale, dtype):
    coords = offset + scale * np.random.default_rng(0).normal(size=(100_001, 2))
    sent = packed_points(coords)
    assert sent.dtype == dtype
    assert np.abs(np.frombuffer(sent.content, dtype) - coords.ravel()).max() < 1e-5 * scale
