"""Four synthetic tables whose true structure is known."""

import numpy as np
import pandas as pd

from mapcheck.compute.arrays import Floats

BRIDGE_ROWS = 40


def sparse_bridge(seed: int = 0, bridge: int = BRIDGE_ROWS) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One smooth curve through 24 noisy dimensions; 1 row in 13 lies in its middle fifth.

    A smaller `bridge` keeps only so many of those rows.
    """
    random = np.random.default_rng(seed)
    stretches = [(0.0, 0.4, 240), (0.4, 0.6, BRIDGE_ROWS), (0.6, 1.0, 240)]
    t = np.concatenate([random.uniform(*stretch) for stretch in stretches])
    waves = [wave(np.pi * order * t) / order for order in (1, 2, 3) for wave in (np.cos, np.sin)]
    curve = np.column_stack([3 * t, *waves]) @ random.normal(size=(7, 24))
    part = np.select([t < 0.4, t < 0.6], ["first end", "bridge"], "second end")
    features = curve + random.normal(0, 0.1, curve.shape)
    kept = (part != "bridge") | ((part == "bridge").cumsum() <= bridge)
    return _named(features[kept]), pd.DataFrame({"part": part[kept], "t": t[kept]})


def three_populations(seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Three far-apart Gaussians in 20 dimensions."""
    random = np.random.default_rng(seed)
    population = random.permutation(np.repeat([0, 1, 2], 120))
    features = random.normal(0, 5, (3, 20))[population] + random.normal(size=(360, 20))
    return _named(features), pd.DataFrame({"population": np.array(list("ABC"))[population]})


def gaussian_null(seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """24 independent normal columns."""
    features = np.random.default_rng(seed).normal(size=(360, 24))
    return _named(features), pd.DataFrame(index=range(360))


def case_estate(seed: int = 0) -> tuple[pd.DataFrame, pd.DataFrame]:
    """36 fields driven by three continuous factors; the source system shifts the last six."""
    random = np.random.default_rng(seed)
    factors = random.normal(size=(540, 3))
    loadings = random.normal(size=(3, 36))
    features = factors @ (loadings / np.linalg.norm(loadings, axis=0))
    features += random.normal(0, 0.4, features.shape)
    second_system = random.random(540) < 0.5
    features[:, -6:] += 8 * second_system[:, None]
    odds = np.exp(factors @ [1.4, 0.9, -0.6])
    known = pd.DataFrame(factors, columns=["urgency", "complexity", "age"])
    known.insert(0, "source", np.where(second_system, "system_b", "system_a"))
    known["outcome"] = (random.random(540) < odds / (1 + odds)).astype(int)
    return _named(features), known


def _named(features: Floats) -> pd.DataFrame:
    return pd.DataFrame(features, columns=[f"f{n:02}" for n in range(1, features.shape[1] + 1)])
