"""How far the sliders of the fits run, and where they come to rest. Any value can be typed."""

from collections.abc import Iterator

from mapcheck.app.state.map_settings import WIDEST_NEIGHBOURHOOD, MapSettings
from mapcheck.compute.maps.parameters import NeighbourhoodSize, Slider
from mapcheck.compute.maps.registry import page_settings

_SEEDS = 20
_ROWS_FOR_WIDEST = 5000
# A neighbourhood's range no longer than this stops at every whole number.
_SHORT_RANGE = 15
# With more rows, fits that nobody asked for would keep the machine busy for minutes.
_MOST_ROWS_FITTED_AHEAD = 20_000


def sliders() -> dict[str, Slider]:
    """By the setting that each one sets."""
    own = {n: one.control for n, one in page_settings().items() if isinstance(one.control, Slider)}
    return own | {"seed": Slider("", stops=tuple(range(_SEEDS + 1)))}


def slider_ranges(settings: MapSettings, rows: int) -> dict[str, tuple[float, float]]:
    """Each reaches the present value, whatever that is."""
    widest = WIDEST_NEIGHBOURHOOD if rows >= _ROWS_FOR_WIDEST else WIDEST_NEIGHBOURHOOD // 2
    ranges = {}
    for name, slider in sliders().items():
        low, high, value = slider.stops[0], slider.stops[-1], getattr(settings, name)
        if isinstance(slider, NeighbourhoodSize):
            high = min(widest, slider.most(rows))
            low = min(low, max(page_settings()[name].lowest, high - 1))
        ranges[name] = min(low, value), max(high, value)
    return ranges


def stops_of(settings: MapSettings, rows: int) -> dict[str, list[float]]:
    stops, ranges = {}, slider_ranges(settings, rows)
    for name, slider in sliders().items():
        (low, high), ladder = ranges[name], slider.stops
        if isinstance(slider, NeighbourhoodSize) and high <= _SHORT_RANGE:
            ladder = tuple(range(_SHORT_RANGE))
        stops[name] = sorted({low, high, *(stop for stop in ladder if low < stop < high)})
    return stops


def one_stop_away(settings: MapSettings, rows: int) -> Iterator[MapSettings]:
    """The views that a nudge of one slider would ask for."""
    if rows > _MOST_ROWS_FITTED_AHEAD:
        return
    for name, stops in stops_of(settings, rows).items():
        now = getattr(settings, name)
        for stop in [s for s in stops if s > now][:1] + [s for s in stops if s < now][-1:]:
            yield settings.model_copy(update={name: stop})
