"""The dashboard on a file that has its own map: from the command to its verdicts, then gestures."""

from dataclasses import dataclass
from pathlib import Path

from benchmarks import fashion, machine
from benchmarks.gestures import seconds_of_gestures
from benchmarks.page import serving

# A million rows take minutes to map, so the files are made once.
_KEPT = Path(__file__).parents[1] / "build" / "own-maps"
_HAS_SCORES = "/\\d/.test(document.querySelector('#scores-own b')?.textContent)"
_COLOURS = ["batch", *(f"feature_{n}" for n in range(20, 26))]


@dataclass(frozen=True)
class OwnMapTimes:
    """Seconds since the command, and the most memory until the verdicts."""

    picture: float
    scores: float
    verdicts: float
    gigabytes: float
    gestures: dict[str, float]


def own_map_times(rows: int) -> OwnMapTimes:
    if not (path := _KEPT / f"{rows}.parquet").exists():
        _KEPT.mkdir(parents=True, exist_ok=True)
        fashion.with_own_map(rows).to_parquet(path)
    with serving([str(path)]) as shown:
        page = shown.page
        with machine.peak_memory(shown.pid) as peak:
            picture, scores = shown.first_picture(), shown.seconds_until(_HAS_SCORES)
            page.check("#tab input[value=islands]")
            verdicts = shown.seconds_until("document.querySelector('#island-list .island-table')")
        # The gestures are timed on idle cores, with two maps on show.
        page.goto(page.url.split("?")[0] + "?panels=own+pca")
        shown.seconds_until("document.querySelectorAll('.panel.done.current').length == 2")
        page.wait_for_timeout(3000)
        gestures = seconds_of_gestures(page, ["own", "pca"], _COLOURS)
    return OwnMapTimes(picture, scores, verdicts, peak(), gestures)
