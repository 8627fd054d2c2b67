"""Data whose truth is known, and claim files about it."""

import json

import numpy as np
import pandas as pd


def populations(seed=0, apart=14, rows=160, step=2.0, trend=0.0):
    """Two Gaussians. `spend` steps between them, or follows the way from one to the other."""
    random = np.random.default_rng(seed)
    south = np.arange(rows) % 2
    values = random.normal(size=(rows, 5))
    values[:, 0] += apart * south
    frame = pd.DataFrame(values.round(4), columns=[f"f{n}" for n in range(5)])
    frame.insert(0, "case_id", [f"c{seed}-{n:03}" for n in range(rows)])
    frame["region"] = np.where(south, "south", "north")
    frame["site"] = random.choice(["kent", "fife", "avon"], rows)
    frame["spend"] = (step * south + trend * values[:, 0] + random.normal(size=rows)).round(3)
    return frame


def write_claim(folder, frame, more="", **keys):
    """Only the columns f0, f1 and so on are features."""
    frame.to_csv(folder / "cases.csv", index=False)
    features = [name for name in frame if name[0] == "f" and name[1:].isdigit()]
    keys = {
        "statement": "The regions are separate populations with different spend",
        "kind": "clusters",
        "data": "cases.csv",
        "features": features,
        "scale": "none",
        **keys,
    }
    lines = [f"{name} = {json.dumps(value)}" for name, value in keys.items() if value is not None]
    (folder / "claim.toml").write_text("\n".join([*lines, more]))
    return folder / "claim.toml"


ON_REGIONS = {"groups": "region", "external": ["spend"], "nuisance": ["site"]}
