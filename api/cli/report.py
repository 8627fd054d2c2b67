"""mapcheck report"""

from argparse import ArgumentParser, Namespace
from dataclasses import asdict
from pathlib import Path

from mapcheck.app.report_file import as_html, cards_on
from mapcheck.cli._card_files import open_card
from mapcheck.cli._flags import (
    add_file_flags,
    add_group_flags,
    add_k_flag,
    add_method_flags,
    k_from,
    methods_from,
    reference_from,
)
from mapcheck.cli._output_files import output_path, write
from mapcheck.cli._runner import runner_from
from mapcheck.cli._terminal import print_json, printable
from mapcheck.cli.summary import add_outcome_flags
from mapcheck.compute.claims.checking import stored_cards
from mapcheck.compute.claims.data_sources import hash_of
from mapcheck.compute.data.colour_columns import most_telling_annotation
from mapcheck.compute.data.reference import Reference, map_named
from mapcheck.compute.evidence.explain.outcomes import column_of
from mapcheck.compute.evidence.islands.grouping import grouping_by_column
from mapcheck.compute.evidence.naming.captions import captioned
from mapcheck.compute.evidence.report_content import ReportContent
from mapcheck.compute.evidence.summary.outcome_column import (
    OutcomeColumn,
    likely_outcome,
    outcome_asked,
)
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.maps.limits import LARGEST_K, check_at_most
from mapcheck.compute.studies.island_study import islands_of
from mapcheck.compute.studies.map_tasks import plan_map
from mapcheck.compute.studies.report_study import plan_report, source_in_words


def add_arguments(parser: ArgumentParser) -> None:
    add_file_flags(parser)
    add_method_flags(parser, "any of {methods}; the islands are those of the last")
    add_k_flag(parser)
    add_group_flags(parser)
    add_outcome_flags(parser)
    add = parser.add_argument
    add("--out", metavar="FILE", help="default: FILE's name with -report.html, in this folder")
    add(
        "--columns",
        action="append",
        metavar="A,B",
        help="to colour by (default: one; '' is none, and no labels or typical rows)",
    )
    add(
        "--no-ids",
        action="store_true",
        help="call the rows by their numbers, and show no labels or typical rows",
    )
    add("--card", action="append", default=[], help="default: the workspace's cards on this data")


def run(options: Namespace) -> None:
    reference, held, runner = reference_from(options), stored_cards(), runner_from(options)
    name = options.out or f"{Path(options.file).name.partition('.')[0]}-report.html"
    out = output_path(name, options.file, options.meta, *options.card)
    cards, left_out = [open_card(held, given)[0] for given in options.card], 0
    if not cards:
        cards, left_out = cards_on(held, hash_of(reference.dataset))
    columns = [*filter(None, [most_telling_annotation(reference)])]
    if options.columns is not None:
        columns = [
            str(column_of(reference, n).name) for n in reference.dataset.find(options.columns)
        ]
    assert out
    withholds_rows = options.no_ids or (options.columns is not None and not columns)
    outcome = _outcome(options, reference, columns)
    found = _content(options, reference, runner, withholds_rows, outcome)
    text, contains = as_html(found, columns, not options.no_ids, cards, left_out)
    write(out, text)
    if options.json:
        print_json({"out": str(out), "cards": [card.name for card in cards], **asdict(contains)})
    else:
        print(f"Wrote {printable(str(out))}. {printable(contains.in_words)}")


def _outcome(options: Namespace, reference: Reference, columns: list[str]) -> OutcomeColumn | None:
    """A guess never adds a column to a report that was asked to hold less."""
    groups = str(column_of(reference, options.groups).name) if options.groups else None
    name = options.outcome
    if name is None and options.no_ids:
        name = ""
    elif name is None and options.columns is not None:
        name = likely_outcome(reference, [one for one in columns if one != groups]) or ""
    return outcome_asked(reference, groups, name, options.event)


def _content(
    options: Namespace,
    reference: Reference,
    runner: LocalRunner,
    withholds_rows: bool,
    outcome: OutcomeColumn | None,
) -> ReportContent:
    fitted = [map_named(reference, name, vars(options)) for name in methods_from(options)]
    specs, k = [*reference.chosen_maps, *fitted], k_from(options, reference)
    check_at_most("k", k, LARGEST_K, len(reference))
    source = fitted[-1] if fitted else specs[0]
    if options.groups:
        grouping = grouping_by_column(reference, options.groups, options.labels_from)
    else:
        grouping = islands_of(source, runner.in_stages(plan_map(reference, source).layout))
    if not withholds_rows:
        grouping = captioned(reference, grouping)
    rerun_with = None if options.no_stability else reference.rerun_method(source, vars(options))
    study = plan_report(
        reference,
        specs,
        k,
        grouping,
        source_in_words(grouping, source),
        rerun_with,
        source,
        outcome,
    )
    return runner.run(study, "Mapping and judging")
