"""How the commands run their tasks."""

from argparse import Namespace

from mapcheck.cli._terminal import progress_bar
from mapcheck.compute.home import cache_home
from mapcheck.compute.jobs.local_runner import LocalRunner
from mapcheck.compute.storage.cache import ResultCache


def runner_from(options: Namespace) -> LocalRunner:
    """With the dashboard's cache, so that either finds what the other has worked out."""
    cache = None if options.no_cache else ResultCache(cache_home() / "cache")
    return LocalRunner(progress_bar, cache)
