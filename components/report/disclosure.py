"""Which of the user's columns a report holds, as its reader and its sender should know."""

from collections.abc import Sequence
from dataclasses import dataclass

from mapcheck.components.claims.card_view import has_a_telling_rule
from mapcheck.components.report.island_contents import LONGEST_QUOTE, TEXTS_QUOTED
from mapcheck.compute.claims.card import Card
from mapcheck.compute.data.row_texts import text_columns_of
from mapcheck.compute.data.size_limits import in_units
from mapcheck.compute.errors import joined
from mapcheck.compute.evidence.naming.captions import TYPICAL_ROWS
from mapcheck.compute.evidence.report_content import THUMBNAIL_BYTES, THUMBNAIL_SIDE, ReportContent

DIFFERENCES_SHOWN = 3
_MOST_NAMED = 40


@dataclass(frozen=True)
class Disclosure:
    row_values: list[str]
    """Columns with a value for each row."""
    summarised: list[str]
    """Columns that appear in sentences, means, rules or the pictures of cards."""
    samples: list[str]
    """What it shows of the groups' contents, in words."""

    @classmethod
    def of(
        cls, found: ReportContent, columns: Sequence[str], with_ids: bool, cards: Sequence[Card]
    ) -> "Disclosure":
        reference, verdicts = found.reference, found.verdicts
        table, ids = reference.dataset.table, reference.having("id") * with_ids
        whole = [max(ids, key=lambda name: table[name].nunique())] if ids else []
        whole += [
            *columns,
            *filter(None, [found.grouping.column]),
            *(name for one in found.maps.values() for name in one.spec.columns),
            *found.summary_map.columns,
        ]
        # First, so that they are not among those that are only counted.
        named = [*found.summary.columns]
        named += [d.column for one in found.contrasts for d in one.differences[:DIFFERENCES_SHOWN]]
        named += [column for island in verdicts.islands for column in island.explained_by[:1]]
        named += [island.described_by for island in verdicts.islands if island.described_by]
        for card in cards:
            claim = card.claim
            named += [*claim.external, *claim.nuisance]
            named += [claim.groups] if isinstance(claim.groups, str) else []
            for group in (group for group in card.groups if has_a_telling_rule(card, group)):
                # A card from before format 3 does not say which of the features its rule uses.
                named += group.rule_columns or card.reference.features
        named += [column for one in found.contrasts if one.rule for column in one.rule.columns]
        named += verdicts.columns_named
        named += [column for caption in found.grouping.captions for column in caption.columns]
        if found.grouping.captions:
            named += text_columns_of(reference.dataset)
        if found.thumbnails:
            named += [*reference.dataset.pictures][:1]
        whole = list(dict.fromkeys(whole))
        return cls(
            whole, [name for name in dict.fromkeys(named) if name not in whole], _samples(found)
        )

    @property
    def in_words(self) -> str:
        rows = "" if self.samples else ", and none of its values"
        if self.row_values:
            rows = f", and its {joined(self.row_values)}"
        more = len(self.summarised) - _MOST_NAMED
        some = joined([*self.summarised[:_MOST_NAMED], *([f"{more} more"] if more > 0 else [])])
        return (
            f"It contains each row’s place on the maps and its errors{rows}. It names the features "
            "and any column that has a note on how it was read"
            + (f", and has summaries or plots of {some}" if some else "")
            + "."
            + (f" Of each group, it gives {joined(self.samples)}." if self.samples else "")
        )


def _samples(found: ReportContent) -> list[str]:
    captions, texts = found.grouping.captions, text_columns_of(found.reference.dataset)
    if not captions:
        return []
    said = {
        "a label": True,
        "keywords": any(caption.keywords for caption in captions),
        "markers": any(caption.markers for caption in captions),
        f"the text of {TEXTS_QUOTED} typical rows (up to {LONGEST_QUOTE} characters each)": texts,
        f"thumbnails of {TYPICAL_ROWS} typical rows (up to {THUMBNAIL_SIDE} pixels a side, and "
        f"{in_units(THUMBNAIL_BYTES)} in all)": found.thumbnails,
        "the ids of typical rows": not (texts or found.thumbnails),
    }
    return [*filter(said.get, said)]
