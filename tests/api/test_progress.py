import threading

from mapcheck import _progress


def test_slow_work_is_named_on_standard_error_and_quick_work_is_not(monkeypatch, capsys):
    with _progress.running_clock("Reading a.csv"):
        pass
    assert capsys.readouterr().err == ""
    said, lines = threading.Event(), []
    monkeypatch.setattr(_progress, "_SECONDS_UNSAID_IN_A_LOG", 0)
    monkeypatch.setattr("builtins.print", lambda line, **_: (lines.append(line), said.set()))
    with _progress.running_clock("Reducing"):
        said.wait(60)
    assert lines == ["Reducing..."]
