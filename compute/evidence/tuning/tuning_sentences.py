"""What is said of a search: the advice, its reasons and its limits."""

from collections.abc import Sequence
from dataclasses import dataclass

from mapcheck.compute.errors import counted, joined
from mapcheck.compute.evidence.tuning.candidates import in_brief
from mapcheck.compute.evidence.tuning.ranking import Ranking, Setting, is_no_worse
from mapcheck.compute.evidence.tuning.search_log import Log, Trial
from mapcheck.compute.evidence.tuning.stopwatch import uncharged
from mapcheck.compute.maps.method import Method

_OTHERS_NAMED = 3
_OVERRUN = 1.25
_NO_FAULT = "tears no continuum and hides no boundary that was found"


@dataclass(frozen=True, eq=False)
class Outcome:
    log: Log
    ranking: Ranking
    candidates: Sequence[Method]
    budget: float
    k: int
    rows: int
    """Those that the search used."""
    all_rows: int

    @property
    def is_overturned(self) -> bool:
        """Whether the leader of the sample did worse than the default on more rows."""
        recheck = self.log.recheck
        return bool(recheck and not is_no_worse(recheck.leader, recheck.default))

    @property
    def best(self) -> Setting:
        return self.ranking.default if self.is_overturned else self.ranking.best

    @property
    def tried(self) -> int:
        return sum(one.method in self.candidates for one in self.ranking.settings)

    def keeps(self, overlap: float) -> str:
        return f"{overlap * self.k:.1f}"


def advice(outcome: Outcome) -> str:
    setting = in_brief(outcome.best.method)
    if outcome.best is not outcome.ranking.default:
        return f"Use {setting}."
    return f"Keep the default: {setting}."


def reasons(outcome: Outcome) -> str:
    best, default = outcome.best.first, outcome.ranking.default.first
    ours, theirs = best.scores, default.scores
    keeps = f"keeps {outcome.keeps(ours.overlap)} of {outcome.k} neighbours"
    subject = "It" if outcome.rows == outcome.all_rows else f"On {outcome.rows:,} random rows it"
    if best is not default:
        said = [
            f"{subject} {keeps} (the default {default.method.label}: "
            f"{outcome.keeps(theirs.overlap)}), and scores {ours.geodesic:.2f} for the layout as "
            f"a whole (default: {theirs.geodesic:.2f})."
        ]
    else:
        said = [f"{subject} {keeps}, and scores {ours.geodesic:.2f} for the layout as a whole."]
        if outcome.is_overturned:
            leader = in_brief(outcome.ranking.best.method)
            said.append(f"{leader} led on the sample, but did worse than this on more rows.")
        elif outcome.tried > 1:
            said.append(
                "No other setting tried beats it by more than a change of seed does, without "
                "being worse in another way."
            )
    if best.torn is not None:
        said.append(f"It {_on_faults(best) or _NO_FAULT}.")
        if best is not default and default.torn is not None and (faults := _on_faults(default)):
            said.append(f"The default {faults}.")
        said.append(_on_the_faultless(outcome))
    if outcome.log.is_over and outcome.tried < len(outcome.candidates) - len(outcome.log.failed):
        said.append(
            f"There was time for only {outcome.tried} of {len(outcome.candidates)} settings."
        )
    return " ".join(filter(None, said))


def _on_the_faultless(outcome: Outcome) -> str:
    """Where the best has a fault, what it would cost to have none."""
    ranking = outcome.ranking
    whole = [one for one in ranking.settings if one.is_judged and not one.faults]
    if not outcome.best.faults or not whole:
        return ""
    other = max(whole, key=ranking.merit).first
    return (
        f"{in_brief(other.method)} has no such fault, and keeps "
        f"{outcome.keeps(other.scores.overlap)} with a layout of {other.scores.geodesic:.2f}."
    )


def _on_faults(trial: Trial) -> str:
    torn = f"tears a continuum in {counted(trial.torn or 0, 'place')}"
    hidden = f"hides {trial.hidden} real {'boundary' if trial.hidden == 1 else 'boundaries'}"
    return " and ".join([torn] * bool(trial.torn) + [hidden] * bool(trial.hidden))


def on_range(outcome: Outcome) -> str:
    if outcome.is_overturned or outcome.tried < 2:
        return ""
    ranking, best = outcome.ranking, outcome.best.method
    spans = {name: ends for name, ends in ranking.range.items() if ends[0] < ends[1]}

    def is_spanned(method: Method) -> bool:
        return method.name == best.name and any(
            low <= getattr(method, name) <= high
            and method.but(**{name: getattr(best, name)}) == best
            for name, (low, high) in spans.items()
        )

    said = [f"{name} from {low:g} to {high:g}" for name, (low, high) in spans.items()]
    others = [one.method for one in ranking.as_good if one.method != best]
    others = [method for method in others if not is_spanned(method)]
    said += map(in_brief, others[:_OTHERS_NAMED])
    if len(others) > _OTHERS_NAMED:
        said.append(f"and {len(others) - _OTHERS_NAMED} more")
    if said:
        return f"As good: {'; '.join(said)}."
    return _on_the_passed_over(ranking) or "No other setting tried does as well."


def _on_the_passed_over(ranking: Ranking) -> str:
    """Those that a chart of the two scores would show as better."""
    best = ranking.best.first
    ahead = [
        one.first
        for one in ranking.settings
        if one.first.scores.overlap > best.scores.overlap
        and one.first.scores.geodesic > best.scores.geodesic
    ]
    causes = {
        "more tears": any((one.torn or 0) > (best.torn or 0) for one in ahead),
        "more hidden boundaries": any(
            one.hidden > best.hidden or one.likely_hidden > best.likely_hidden for one in ahead
        ),
        "more false neighbours": any(not is_no_worse(one.scores, best.scores) for one in ahead),
        "islands that were not judged": any(one.torn is None for one in ahead),
    }
    if not (why := " or ".join(cause for cause, holds in causes.items() if holds)):
        return ""
    return f"Passed over, though ahead on both scores: {counted(len(ahead), 'setting')} with {why}."


def caveat(outcome: Outcome) -> str:
    log, ranking = outcome.log, outcome.ranking
    said = [f"Tried {counted(outcome.tried, 'setting')} in {log.seconds:.0f} s."]
    if log.is_over and not log.is_complete:
        said.append(
            f"The budget of {outcome.budget:g} s ended the search, so a larger one may change the "
            "answer."
        )
    extra = uncharged(log.compiling, outcome.budget)
    if round(extra) or (round(log.compiling) and not log.is_complete):
        beyond = f", and the budget was stretched by {extra:.0f} s for it" * bool(round(extra))
        said.append(f"Compiling on first use took {log.compiling:.0f} s{beyond}.")
    if log.seconds - extra > _OVERRUN * outcome.budget:
        said.append("It ran over to finish what an answer needs.")
    if not ranking.default.trials[1:] and not log.is_complete:
        said.append("The noise between seeds was not measured.")
    if not ranking.weighs_faults:
        said.append("The default’s islands were not judged, so only the scores decided.")
    if log.failed:
        said.append(f"Could not fit {joined([*dict.fromkeys(map(in_brief, log.failed))])}.")
    if outcome.rows < outcome.all_rows:
        said.append(
            f"The scores and verdicts are estimates from {outcome.rows:,} random rows of "
            f"{outcome.all_rows:,}; the map of all of them may have other islands. "
            + on_recheck(outcome)
        )
    said.append(
        "A boundary counts as hidden only if some map showed it. Even the best map does not show "
        "that its islands are real."
    )
    return " ".join(part.strip() for part in said)


def on_recheck(outcome: Outcome) -> str:
    if outcome.ranking.best is outcome.ranking.default:
        return ""
    if not (recheck := outcome.log.recheck):
        return "There was no time to check the choice on more rows."
    ours, theirs = recheck.leader, recheck.default
    return (
        f"Fitted again on {recheck.rows:,} rows, {in_brief(outcome.ranking.best.method)} kept "
        f"about {outcome.keeps(ours.overlap)} of {outcome.k} neighbours and scored "
        f"{ours.geodesic:.2f} for the layout (default: {outcome.keeps(theirs.overlap)} and "
        f"{theirs.geodesic:.2f})."
    )
