"""mapcheck summary"""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from mapcheck.cli._flags import add_file_flags, add_method_flags, reference_from
from mapcheck.cli._output_files import output_path
from mapcheck.cli._runner import runner_from
from mapcheck.cli._terminal import print_heading, print_json, printable, receipt
from mapcheck.components.slide.slide_files import format_of, write_slide
from mapcheck.components.slide.slide_layout import laid_out
from mapcheck.components.slide.slide_shapes import Slide
from mapcheck.compute.data.reference import map_named
from mapcheck.compute.evidence.islands.grouping import grouping_by_column
from mapcheck.compute.evidence.naming.captions import captioned
from mapcheck.compute.evidence.summary.outcome_column import outcome_asked
from mapcheck.compute.evidence.summary.summary_content import summarise
from mapcheck.compute.maps.map_spec import OWN
from mapcheck.compute.maps.registry import USUAL_METHOD
from mapcheck.compute.studies.island_study import assess, islands_of
from mapcheck.compute.studies.map_tasks import plan_map


def add_arguments(parser: ArgumentParser) -> None:
    add_file_flags(parser)
    add_method_flags(parser, f"one of {{methods}} (default: the first --map, or {USUAL_METHOD})")
    add = parser.add_argument
    add("--groups", metavar="COLUMN", help="sum up these groups, in place of the map's islands")
    add(
        "--labels-from",
        metavar="WHERE",
        help="of --groups: features or elsewhere (default: a guess)",
    )
    add_outcome_flags(parser)
    add(
        "--out",
        metavar="FILE",
        help=".pptx, .png or .svg (default: FILE's name with -summary.pptx)",
    )


def add_outcome_flags(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--outcome",
        metavar="COLUMN",
        help="to compare the groups by (default: a guess; '' is none)",
    )
    add("--event", metavar="VALUE", help="the outcome's value to count (default: its yes)")


def run(options: Namespace) -> None:
    name = options.out or f"{Path(options.file).name.partition('.')[0]}-summary.pptx"
    out = output_path(name, options.file, options.meta)
    assert out
    # A wrong ending is refused before the fits.
    format_of(out)
    reference, runner = reference_from(options), runner_from(options)
    spec = map_named(
        reference, options.method or (OWN if options.map else USUAL_METHOD), vars(options)
    )
    given = None
    if options.groups:
        given = grouping_by_column(reference, options.groups, options.labels_from)
    outcome = outcome_asked(
        reference, given.column if given else None, options.outcome, options.event
    )

    layout = runner.in_stages(plan_map(reference, spec).layout)
    grouping = captioned(reference, given or islands_of(spec, layout))
    report = assess(runner, reference, grouping, None)
    slide = laid_out(summarise(reference, grouping, report, layout.coords, spec, outcome))
    if note := write_slide(slide, out):
        print(f"mapcheck: {note}", file=sys.stderr)
    if options.json:
        print_json({**receipt(reference), "out": str(out), **slide.summary.as_json()})
        return
    print_heading(reference)
    _print_slide(slide)
    if outcome and options.outcome is None:
        print(f"The outcome, {printable(outcome.name)}, is a guess. --outcome changes it.")
    print(f"Wrote {printable(str(out))}.")


def _print_slide(slide: Slide) -> None:
    summary = slide.summary
    print(f"{summary.title}.", summary.advice, "", sep="\n")
    cells = [
        [" · ".join(p.text for p in cell.paragraphs) for cell in row.cells[1:]]
        for row in slide.table
    ]
    widths = [max(map(len, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        print("  ".join(map(str.ljust, row, widths)).rstrip())
    print("", summary.caveat, summary.small_print, sep="\n")
