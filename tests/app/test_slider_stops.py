from mapcheck.app.state.map_settings import MapSettings
from mapcheck.app.state.slider_stops import one_stop_away, stops_of
from mapcheck.compute.data.choices import Choices, ReferenceSpec

SETTINGS = MapSettings(reference=ReferenceSpec(dataset="any", choices=Choices()))


def test_stops_span_what_the_rows_allow():
    assert stops_of(SETTINGS, 178)["perplexity"] == [2, 5, 10, 15, 20, 25, 30, 40, 50, 59]
    small = SETTINGS.model_copy(update={"perplexity": 6})
    assert stops_of(small, 20)["perplexity"] == [2, 3, 4, 5, 6]


def test_each_guess_moves_one_slider_by_one_stop():
    typed = SETTINGS.model_copy(update={"perplexity": 33})
    moves = [
        set(dict(view).items()) - set(dict(typed).items()) for view in one_stop_away(typed, 5000)
    ]
    assert [move for [move] in moves] == [
        *(("perplexity", 40), ("perplexity", 30), ("n_neighbors", 20), ("n_neighbors", 10)),
        *(("min_dist", 0.2), ("min_dist", 0.05)),
        *(("pacmap_n_neighbors", 15), ("pacmap_n_neighbors", 5), ("seed", 1)),
    ]
    assert not list(one_stop_away(SETTINGS, 70_000))
