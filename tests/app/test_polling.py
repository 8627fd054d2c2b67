import base64
import json
import threading
from contextlib import closing

import pytest

from mapcheck.app import create_app
from mapcheck.app.runtime import Runtime
from mapcheck.app.state.opening import open_view
from mapcheck.app.state.url_state import rows_key
from mapcheck.app.tabs.maps import selection_details


@pytest.fixture(scope="module")
def runtime(tmp_path_factory):
    with closing(Runtime(tmp_path_factory.mktemp("home"))) as runtime:
        yield runtime


class Page:
    def __init__(self, runtime, viewer, **link):
        self.opened = open_view(runtime, {"data": "wine", "panels": "pca", **link})
        self.client = create_app(runtime).server.test_client()
        view = self.opened.view.model_dump(mode="json")
        self.poll = {"viewer": viewer, "turn": 0, "view": view, "seen": {}}
        self.history = []

    def send(self, **more):
        return self.client.post("/_poll", json=self.poll | more).json

    def settle(self, selection=None, **view):
        """The pieces that one change brings, by address."""
        self.poll |= {"turn": self.poll["turn"] + 1, "selection": selection}
        self.poll["view"] |= view
        pieces, reply = {}, None
        while reply is None or reply["again"]:
            reply = self.send(is_follow_up=reply is not None)
            assert not reply["problem"]
            for address, stamp, piece in reply["pieces"]:
                pieces[address], self.poll["seen"][address] = piece, stamp
                self.history.append(piece)
        return pieces


def test_a_change_brings_only_what_it_changes_and_a_lost_piece_comes_again(runtime):
    page = Page(runtime, "one")
    assert page.settle()["maps points-pca"]["map"]
    assert page.settle() == {}
    after_k = page.settle(k=5)
    assert ("trees scores-pca" in after_k, "maps points-pca" in after_k) == (True, False)
    del page.poll["seen"]["maps points-pca"]
    assert list(page.settle()) == ["maps points-pca"]


def test_arrays_come_in_binary_and_only_if_the_page_lacks_them(runtime):
    page = Page(runtime, "binary")
    expected = base64.b64decode(page.settle()["maps points-pca"]["xy"]["bdata"])

    def sent(held):
        body = page.client.post("/_poll", json=page.poll | {"seen": {}, "held": held}).data
        text, _, arrays = body.partition(b"\0")
        pieces = {address: piece for address, _, piece in json.loads(text)["pieces"]}
        return pieces["maps points-pca"]["xy"], arrays

    entry, arrays = sent([])
    assert arrays[entry["start"] :][: entry["bytes"]] == expected
    assert expected not in sent([entry["digest"]])[1]


def test_the_view_ahead_is_worked_out_before_it_is_asked_for(runtime):
    page = Page(runtime, "ahead")
    page.settle()
    link, reply = "data=wine&panels=tsne&perplexity=7", {"again": True}
    while reply["again"]:
        reply = page.send(link=link, is_ahead=True, is_follow_up=True)
    assert page.settle() == {}
    at_once = Page(runtime, "later", panels="tsne", perplexity=7).send()
    assert [piece for address, _, piece in at_once["pieces"] if address == "maps points-tsne"] != []


def test_a_poll_of_an_earlier_turn_gets_nothing(runtime):
    page = Page(runtime, "two")
    page.settle()
    assert page.send(turn=0, seen={}) == {"turn": 0}


def test_statistics_run_off_the_thread_that_answers(runtime, monkeypatch):
    threads, plain = [], selection_details.contrast

    def contrast(*given):
        threads.append(threading.current_thread())
        return plain(*given)

    monkeypatch.setattr(selection_details, "contrast", contrast)
    page = Page(runtime, "three")
    key = rows_key(page.opened.view.reference, page.opened.reference)
    pieces = page.settle({"key": key, "rows": list(range(40))})
    assert "What sets it apart" in str(pieces["trees selection-body"])
    assert len(threads) == 1 and threads[0] is not threading.current_thread()


@pytest.mark.parametrize("body", [{"view": None}, {"turn": "x"}, {"selection": {"rows": [2**70]}}])
def test_a_malformed_poll_gets_a_message(runtime, body):
    assert Page(runtime, "four").send(**body)["problem"].endswith(".")
