"""The flags that several commands share, and what they stand for.

Those for reading a file come from `LoadOptions`, and those of the methods from the registry.
"""

import argparse
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from typing import Any

from mapcheck._progress import running_clock
from mapcheck.compute.data.load_options import OPTIONS, Form, LoadOptions
from mapcheck.compute.data.loading import load_dataset
from mapcheck.compute.data.preprocess.pipeline import build_reference
from mapcheck.compute.data.reference import Reference
from mapcheck.compute.errors import quoted
from mapcheck.compute.maps.limits import DEFAULT_K, check_k, most_k
from mapcheck.compute.maps.parameters import Parameter, Switch
from mapcheck.compute.maps.registry import DEFAULT_METHODS, METHODS, all_parameters, method_named

EXACT = "score every row beyond 100,000 too, where the default is an estimate"
_FORMATS = "a table, an array, an AnnData or 10x counts; docs/files.md lists the formats"


def add_file_flags(parser: ArgumentParser, optional: bool = False) -> None:
    parser.add_argument("file", metavar="FILE", nargs="?" if optional else None, help=_FORMATS)
    group = parser.add_argument_group("reading FILE, and its reference space")
    forms: dict[Form, dict[str, Any]] = {
        "text": {},
        "number": {"type": int},
        "switch": {"action": "store_true", "default": None},
        "yes or no": {"action": argparse.BooleanOptionalAction},
        "names": {"action": "append"},
        "pairs": {"action": "append", "type": _pair},
    }
    for name, option in OPTIONS.items():
        metavar = {"metavar": option.metavar} if option.metavar else {}
        details: dict[str, Any] = forms[option.form] | metavar
        group.add_argument(flag_of(name), dest=name, help=option.help, **details)
    parser.add_argument("--seed", type=int, default=0, help="of the maps (default: 0)")


def add_method_flags(parser: ArgumentParser, methods_help: str) -> None:
    group = parser.add_argument_group("the maps")
    group.add_argument("--method", help=methods_help.format(methods=",".join(METHODS)))
    group.add_argument("--init", help="the start: pca (default), random or library")
    for name in dict.fromkeys(one.name for one in all_parameters()):
        owners = [one for one in all_parameters() if one.name == name]
        does, kind = ". ".join(map(_help_on, owners)), owners[0].field.annotation
        how: dict[str, Any] = {"type": kind} if kind in (int, float) else {}
        if kind is bool:
            how = {"action": "store_true", "default": None}
        group.add_argument(flag_of(name), help=does.replace("%", "%%"), **how)


def add_k_flag(parser: ArgumentParser) -> None:
    parser.add_argument("--k", type=int, help=f"neighbourhood size (default: {DEFAULT_K})")


def add_group_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("--groups", metavar="COLUMN", help="judge these groups, in place of a map's islands")
    add(
        "--labels-from",
        metavar="WHERE",
        help="of --groups: features (a clustering) or elsewhere (known classes); default: a guess",
    )
    add("--no-stability", action="store_true", help="skip the twelve reruns")


def flag_of(name: str) -> str:
    """Of a load option, or of a method's parameter."""
    own = OPTIONS[name].flag if name in OPTIONS else None
    return f"--{own or name.replace('_', '-')}"


def reference_from(options: Namespace, for_the_page: bool = False) -> Reference:
    given = {name: getattr(options, name) for name in OPTIONS}
    dataset = load_dataset(options.file, LoadOptions.of(**given), running_clock, for_the_page)
    return build_reference(dataset, stage=running_clock)


def methods_from(options: Namespace) -> list[str]:
    """Their names. With --map there are none, unless some are asked for."""
    if options.method is None:
        return [] if options.map else list(DEFAULT_METHODS)
    return list(dict.fromkeys(method_named(name).name for name in options.method.split(",")))


def k_from(options: Namespace, reference: Reference) -> int:
    k: int = min(DEFAULT_K, most_k(len(reference))) if options.k is None else options.k
    check_k("k", k, len(reference))
    return k


def _help_on(one: Parameter) -> str:
    words = "" if one.default is False else f" (default: {one.default})"
    if isinstance(one.control, Switch) and one.default is not False:
        words = f" ({' or '.join(map(str, one.control.labels))}; default: {one.default})"
    return f"{METHODS[one.method].label}{words}: {one.control.help}"


def _pair(given: str) -> tuple[str, float]:
    name, _, number = given.rpartition("=")
    with suppress(ValueError):
        if name:
            return name, float(number)
    raise argparse.ArgumentTypeError(f"{quoted(given)} should be COLUMN=NUMBER")
