"""mapcheck inspect"""

from argparse import ArgumentParser, Namespace

from mapcheck.cli._flags import add_file_flags, reference_from
from mapcheck.cli._terminal import print_heading, print_json, print_table, printable, receipt

_COLUMNS_LISTED = 60


def add_arguments(parser: ArgumentParser) -> None:
    add_file_flags(parser)


def run(options: Namespace) -> None:
    reference = reference_from(options)
    columns, shares = reference.columns, reference.shares
    if options.json:
        described = [
            {**column.model_dump(), "share": shares.get(column.name)} for column in columns
        ]
        print_json({**receipt(reference), "columns": described})
        return
    print_heading(reference)
    shown = columns
    if len(columns) > _COLUMNS_LISTED:
        shown = sorted(columns, key=lambda c: (c.role != "annotation", -shares.get(c.name, 0)))
        shown = shown[:_COLUMNS_LISTED]
    heading = "share (estimate)" if reference.shares_estimated else "share"
    share = {name: f"{value:.1%}" for name, value in shares.items()}
    lines = [(c.name, c.role, share.get(c.name, ""), c.reason) for c in shown]
    print_table([("column", "role", heading, "why"), *lines])
    if len(shown) < len(columns):
        print(f"... and {len(columns) - len(shown):,} more; --json lists them all.")
    if maps := [printable(",".join(spec.columns)) for spec in reference.own_maps.values()]:
        print(f"\nMaps in the file, for --map: {'; '.join(maps)}")
