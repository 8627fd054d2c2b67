"""How fast text and pictures are embedded, in CPU seconds: python -m benchmarks.embedding

It downloads the two default models, and needs Debian's dataset-fashion-mnist.
"""

import gzip
import os
import tempfile
import time
from pathlib import Path

import numpy as np

import mapcheck

_FASHION = Path("/usr/share/datasets/fashion-mnist/t10k-images-idx3-ubyte.gz")


def _texts(rows: int, words: int = 20) -> list[str]:
    """Of made-up words, as common as Zipf's law has them."""
    random = np.random.default_rng(0)
    syllables = [consonant + vowel for consonant in "bdlmnprst" for vowel in "aeio"]
    known = np.array(["".join(three) for three in random.choice(syllables, (30_000, 3))])
    return [" ".join(row) for row in known[random.zipf(1.1, (rows, words)) % len(known)]]


def main() -> None:
    pictures = np.frombuffer(gzip.decompress(_FASHION.read_bytes()), np.uint8, offset=16)
    pictures = pictures.reshape(-1, 28, 28)
    for source, embed, model in (
        (_texts(50_000), "text", None),
        (_texts(1000), "text", "default"),
        (pictures, "pictures", None),
        (pictures[:500], "pictures", "default"),
    ):
        mapcheck.load(source[:50], embed=embed, model=model)
        seconds = []
        for _ in range(2):
            start = time.process_time()
            method = mapcheck.load(source, embed=embed, model=model).embedded.method
            seconds.append(time.process_time() - start)
        print(f"{method}: {len(source):,} rows, {seconds[0]:.1f} s; cached {seconds[1]:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home:
        os.environ["MAPCHECK_HOME"] = home
        main()
