"""Where the sliders of the fits come to rest. Any other value can be typed."""

from collections.abc import Iterator, Mapping

from mapcheck.app.state.url_state import Fits, slider_ranges

_SIZES = (2, 5, 10, 15, 20, 25, 30, 40, 50, 60, 80, 100, 125, 150, 200)
_LADDERS: Mapping[str, tuple[float, ...]] = {
    "perplexity": _SIZES,
    "n_neighbors": _SIZES,
    "min_dist": (0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1),
    "seed": tuple(range(21)),
}
# A range no longer than this stops at every whole number.
_SHORT_RANGE = 15
# With more rows, fits that nobody asked for would keep the machine busy for minutes.
_MOST_ROWS_FITTED_AHEAD = 20_000


def stops_of(fits: Fits, rows: int) -> dict[str, list[float]]:
    stops = {}
    for name, (low, high) in slider_ranges(fits, rows).items():
        ladder = _LADDERS[name]
        if ladder is _SIZES and high <= _SHORT_RANGE:
            ladder = tuple(range(_SHORT_RANGE))
        stops[name] = sorted({low, high, *(stop for stop in ladder if low < stop < high)})
    return stops


def one_stop_away(fits: Fits, rows: int) -> Iterator[Fits]:
    """The views that a nudge of one slider would ask for."""
    if rows > _MOST_ROWS_FITTED_AHEAD or fits.gradient == "stock":
        return
    for name, stops in stops_of(fits, rows).items():
        now = getattr(fits, name)
        for stop in [s for s in stops if s > now][:1] + [s for s in stops if s < now][-1:]:
            yield fits.model_copy(update={name: stop})
