"""Sentences on known subjects."""

import numpy as np
import pandas as pd

SUBJECTS = {
    "football": "goal striker referee penalty league stadium keeper season",
    "oven": "flour butter dough sugar recipe pastry yeast crust",
    "telescope": "galaxy orbit comet planet nebula eclipse mirror crater",
}
_FILLERS = "report today people really another morning"


def sentences(each=60, seed=0):
    """Each holds its subject's name. `subject` is the truth."""
    random, rows = np.random.default_rng(seed), []
    for subject, words in SUBJECTS.items():
        for _ in range(each):
            a, b, c = random.choice(words.split(), 3, replace=False)
            d, e = random.choice(_FILLERS.split(), 2, replace=False)
            rows.append((subject, f"The {subject} and the {a}, with a {b} or {c} for {d} {e}."))
    return pd.DataFrame(rows, columns=["subject", "text"])


def with_vectors(frame, apart=8):
    """An embedding in which the subjects are far apart, in place of the truth."""
    codes = pd.factorize(frame["subject"])[0]
    noise = np.random.default_rng(0).normal(size=(len(frame), 16))
    return frame.drop(columns="subject").assign(embedding=list(noise + apart * np.eye(16)[codes]))
