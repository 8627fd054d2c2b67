"""For whatever watches the server: whether it is alive, and whether it can fit a map."""

from flask import Flask

from mapcheck.compute.jobs.job_table import Jobs


def register(server: Flask, jobs: Jobs, prefix: str) -> None:
    def healthz() -> dict[str, str]:
        return {"status": "ok"}

    def readyz() -> tuple[dict[str, str], int]:
        if cause := jobs.why_not_ready():
            return {"status": "not ready", "cause": cause}, 503
        return {"status": "ok"}, 200

    for root in {"/", prefix}:
        server.add_url_rule(f"{root}healthz", view_func=healthz)
        server.add_url_rule(f"{root}readyz", view_func=readyz)
