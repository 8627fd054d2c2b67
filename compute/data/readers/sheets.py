"""Choose one of the tables in a file that holds several."""

from mapcheck.compute.errors import InputError, listed, quoted


def named_sheet(wanted: str, names: list[str]) -> str:
    """By name in any letter case, or else by number from 1."""
    if wanted in names:
        return wanted
    known = {str(number): name for number, name in enumerate(names, 1)}
    known |= {name.strip().casefold(): name for name in names}
    if (found := known.get(wanted.strip().casefold())) is None:
        raise InputError(f"There is no sheet {quoted(wanted)}. It has {listed(names, 12)}.")
    return found
