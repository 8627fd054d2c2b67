import inspect

import pytest

import mapcheck
from mapcheck.compute.claims.claim_file import read_claim
from mapcheck.compute.data.load_options import OPTIONS
from tests.claiming import populations, write_claim


def test_a_flag_a_keyword_and_a_claim_key_mean_the_same(command, tmp_path):
    same = {"missing": "mean", "scale": "robust", "sample": 90, "even_by": "site", "log": "f1"}
    keywords = {**same, "features": ["f0", "f1", "f2"], "weights": {"f2": 3}, "components": 2}
    keys = {**same, "features": keywords["features"], "principal_components": 2}
    claim = write_claim(tmp_path, populations(), "[weights]\nf2 = 3", kind="manifold", **keys)
    words = [w for name, value in same.items() for w in (f"--{name.replace('_', '-')}", value)]
    words += ["--features", "f0,f1,f2", "--weight", "f2=3", "--components", 2]

    choices = mapcheck.load(tmp_path / "cases.csv", **keywords).choices
    assert (choices.even_by, choices.weights, choices.log) == ("site", {"f2": 3}, ("f1",))
    assert read_claim(claim).reference.choices == choices
    by_flags = command("inspect", tmp_path / "cases.csv", *words)[1]["reference"]
    assert by_flags == choices.model_dump(mode="json")


def test_load_shows_every_option_and_refuses_any_other(blobs):
    assert list(inspect.signature(mapcheck.load).parameters) == ["source", *OPTIONS]
    assert all(f"\n{name} : " in mapcheck.load.__doc__ for name in OPTIONS)
    with pytest.raises(TypeError, match="'seed'"):
        mapcheck.load(blobs, seed=1)


def test_public_functions_have_parameters_in_their_docstrings():
    modules = mapcheck, mapcheck.stability, mapcheck.structure
    named = (getattr(module, name) for module in modules for name in module.__all__)
    for function in filter(inspect.isfunction, named):
        text, signature = inspect.getdoc(function), inspect.signature(function)
        listed = text[text.index("Parameters\n---") : text.index("Returns\n---")]
        assert all(name in listed for name in signature.parameters), function
        assert "_SupportsArray" not in str(signature)
