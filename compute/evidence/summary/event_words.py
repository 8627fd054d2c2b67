"""Which of two values is the event, by how people spell yes and no."""

import re
from collections.abc import Sequence

from mapcheck.compute.data.columns.names import phrase_of

YES = {"yes", "y", "true", "t", "1", "1.0", "x", "si", "sí", "sim", "oui", "ja", "да", "是", "はい"}
YES |= {"✓", "✔", "+", "positive", "pos", "wahr", "vrai", "verdadero"}
NO = {"no", "n", "false", "f", "0", "0.0", "-1", "non", "nein", "nee", "não", "nao", "нет", "否"}
NO |= {"いいえ", "✗", "✘", "negative", "neg", "falsch", "faux", "falso"}
UNKNOWN = {"unknown", "n/a", "na", "?", "-", "null", "missing", "not known", "pending", "tbd"}
# As in "they churn at 41%", by the words that name the event.
_VERBS = {
    **dict.fromkeys(("churn", "churned", "churner"), "churn"),
    **dict.fromkeys(("attrition", "attrited", "exited", "left"), "leave"),
    **dict.fromkeys(("default", "defaulted"), "default"),
    **dict.fromkeys(("converted", "conversion"), "convert"),
    **dict.fromkeys(("survived", "survival"), "survive"),
    **dict.fromkeys(("cancelled", "canceled", "cancellation"), "cancel"),
    **dict.fromkeys(("responded", "response"), "respond"),
    **dict.fromkeys(("renewed", "renewal"), "renew"),
    **dict.fromkeys(("relapse", "relapsed"), "relapse"),
    **dict.fromkeys(("failed", "failure"), "fail"),
    **dict.fromkeys(("purchased", "bought"), "buy"),
    "subscribed": "subscribe",
}
_EVENTS = {*_VERBS, "dead", "died", "deceased", "fraud", "malignant", "lost", "won", "fail", "bad"}
_EVENTS |= {"spam", "sick", "case", "disease", "tumor", "tumour", "inactive"}
_NON_EVENTS = {"stayed", "retained", "existing", "active", "alive", "benign", "healthy", "normal"}
_NON_EVENTS |= {"control", "none", "current", "ok"}
_NEGATION = re.compile(r"(?:no|not|non|never|did not|didn t|without)\b")
_FILLERS = {"is", "has", "was", "did", "flag", "label", "status", "value", "customer", "yn"}


def event_among(values: Sequence[str], counts: Sequence[int]) -> int:
    """Of two. Where their words do not say, the higher number or the rarer value."""
    phrases = [phrase_of(value) for value in values]
    signs = (
        [value.casefold() in NO for value in values[::-1]],
        [value.casefold() in YES for value in values],
        [bool(_NEGATION.match(phrase)) for phrase in phrases[::-1]],
        [not _EVENTS.isdisjoint(phrase.split()) for phrase in phrases],
        [not _NON_EVENTS.isdisjoint(phrase.split()) for phrase in phrases[::-1]],
    )
    # F and M, or N and S, are no yes and no.
    are_initials = all(len(value) == 1 and value.isalpha() for value in values)
    for sign in () if are_initials else signs:
        if sum(sign) == 1:
            return sign.index(True)
    if all(value.isdecimal() for value in values):
        return int(float(values[1]) > float(values[0]))
    return int(counts[1] <= counts[0])


def verb_of(name: str) -> str:
    """Blank unless the name says just that: "churn risk" and "not churned" have none."""
    words = [word for word in phrase_of(name).split() if word not in _FILLERS]
    return _VERBS.get(words[0], "") if len(words) == 1 else ""
