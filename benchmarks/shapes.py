"""Data whose true structure is known. Each shape gives its rows, and which piece each is in."""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from sklearn import datasets

from mapcheck.compute.arrays import Floats, Ints

TopologyRuns = Callable[[Generator, int], tuple[Floats, Ints]]


def whole(make: Callable[[Generator, int], Floats]) -> TopologyRuns:
    return lambda random, rows: (make(random, rows), np.zeros(rows, np.int64))


def seed_from(random: Generator) -> int:
    return int(random.integers(2**31))


def placed(random: Generator, points: Floats, noise: float) -> Floats:
    """As it is, or turned into 10 or 50 dimensions, with noise on every axis."""
    width = int(random.choice([points.shape[1], 10, 50]))
    turn = np.linalg.qr(random.normal(size=(width, points.shape[1])))[0]
    return np.asarray(points @ turn.T + random.normal(0, noise, (len(points), width)))


def correlated(random: Generator, rows: int) -> Floats:
    mixing = random.normal(size=(24, 24)) * (random.uniform(0.5, 0.95) ** np.arange(24))[:, None]
    return random.normal(size=(rows, 24)) @ mixing


def circle(random: Generator, rows: int, turn: float) -> Floats:
    angles = random.uniform(0, 2 * np.pi * turn, rows)
    return placed(random, np.c_[np.cos(angles), np.sin(angles)], random.choice([0.01, 0.05, 0.1]))


def swiss_roll(random: Generator, rows: int) -> Floats:
    noise = random.choice([0.05, 0.3])
    return np.asarray(
        datasets.make_swiss_roll(rows, noise=noise, random_state=seed_from(random))[0]
    )


def survey(random: Generator, rows: int) -> Floats:
    items = int(random.choice([4, 8, 20]))
    loadings = random.uniform(0.6, 0.9, items)
    felt = random.normal(size=(rows, 1)) * loadings
    felt += random.normal(size=(rows, items)) * np.sqrt(1 - loadings**2)
    return np.clip(np.round(3 + 1.1 * felt), 1, 5)


def some_width(random: Generator, rows: int) -> tuple[int, int]:
    return rows, int(random.choice([2, 5, 24]))


def two_gaussians(apart: float, share: float) -> TopologyRuns:
    def make(random: Generator, rows: int) -> tuple[Floats, Ints]:
        piece = (np.arange(rows) < round(share * rows)).astype(np.int64)
        points = random.normal(size=(rows, int(random.choice([2, 10, 24, 100]))))
        points[:, 0] += apart * piece
        return points, piece

    return make


def moons(random: Generator, rows: int) -> tuple[Floats, Ints]:
    points, piece = datasets.make_moons(rows, random_state=seed_from(random))
    return placed(random, points, random.uniform(0.04, 0.08)), piece


def rings(random: Generator, rows: int) -> tuple[Floats, Ints]:
    points, piece = datasets.make_circles(rows, factor=0.5, random_state=seed_from(random))
    return placed(random, points, random.uniform(0.03, 0.06)), piece


def spirals(random: Generator, rows: int) -> tuple[Floats, Ints]:
    """Three interleaved arms of one turn each. Two are the pieces, and the third is -1."""
    arm, t = np.arange(rows) % 3, random.uniform(0, 1, rows)
    angles = 2 * np.pi * (t + arm / 3)
    points = (0.3 + t)[:, None] * np.c_[np.cos(angles), np.sin(angles)]
    return points + random.normal(0, 0.015, points.shape), arm - 1


def sparse_bridge(random: Generator, rows: int) -> tuple[Floats, Ints]:
    """The lab's curve. Its pieces are its two ends, and -1 stands for the rows between."""
    t = random.uniform(0, 0.8, rows)
    t = np.where(random.random(rows) < 1 / 13, 0.4 + t / 4, t + 0.2 * (t > 0.4))
    waves = [wave(np.pi * order * t) / order for order in (1, 2, 3) for wave in (np.cos, np.sin)]
    points = np.column_stack([3 * t, *waves]) @ random.normal(size=(7, 24))
    points += random.normal(0, 0.1, points.shape)
    return (points - points.mean(0)) / points.std(0), np.select([t < 0.4, t > 0.6], [0, 1], -1)


ONE_PIECE: dict[str, TopologyRuns] = {
    "Gaussian, 2 dimensions": whole(lambda random, rows: random.normal(size=(rows, 2))),
    "Gaussian, 24 dimensions": whole(lambda random, rows: random.normal(size=(rows, 24))),
    "Gaussian, 500 dimensions": whole(lambda random, rows: random.normal(size=(rows, 500))),
    "Gaussian, correlated": whole(correlated),
    "uniform": whole(lambda random, rows: random.random(some_width(random, rows))),
    "log-normal": whole(lambda random, rows: random.lognormal(size=some_width(random, rows))),
    "heavy-tailed": whole(lambda random, rows: random.standard_t(3, some_width(random, rows))),
    "arc": whole(lambda random, rows: circle(random, rows, random.uniform(0.4, 0.8))),
    "ring": whole(lambda random, rows: circle(random, rows, 1)),
    "swiss roll": whole(swiss_roll),
    "survey items": whole(survey),
}
TWO_PIECES: dict[str, TopologyRuns] = {
    "6 sigma apart": two_gaussians(6, 0.5),
    "6 sigma apart, 93:7": two_gaussians(6, 0.07),
    "moons": moons,
    "concentric rings": rings,
    "5 sigma apart": two_gaussians(5, 0.5),
    "12 sigma apart": two_gaussians(12, 0.5),
    "sparse bridge": sparse_bridge,
}
