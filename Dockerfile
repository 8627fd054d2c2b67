FROM python:3.11-slim-bookworm

# openTSNE has no wheel for ARM, so pip compiles it there.
# hadolint ignore=DL3008
RUN if [ "$(uname -m)" != x86_64 ]; then \
        apt-get update \
        && apt-get install --yes --no-install-recommends g++ \
        && rm -rf /var/lib/apt/lists/*; \
    fi \
    && useradd --create-home --uid 10001 mapcheck \
    && install -d -o mapcheck -g mapcheck /opt/mapcheck /opt/mapcheck/source /data

# tests/deploy/test_container.py runs all that follows, so keep it to what needs no root.
USER 10001
ENV PATH=/opt/mapcheck/venv/bin:$PATH \
    NUMBA_CACHE_DIR=/opt/mapcheck/compiled \
    MAPCHECK_HOME=/data \
    HF_HUB_CACHE=/data/models \
    MAPCHECK_HOST=0.0.0.0 \
    MAPCHECK_PORT=8050 \
    MAPCHECK_NO_BROWSER=1 \
    MAPCHECK_LOG_LEVEL=info

WORKDIR /opt/mapcheck/source
COPY --chown=10001 requirements.txt constraints.txt ./
RUN python3 -m venv /opt/mapcheck/venv \
    && /opt/mapcheck/venv/bin/pip install --no-cache-dir -c constraints.txt -r requirements.txt
COPY --chown=10001 . .
RUN /opt/mapcheck/venv/bin/pip install --no-cache-dir -c constraints.txt ".[all]" \
    && python -P -m mapcheck.compute.studies.warm_up

WORKDIR /data
VOLUME /data
EXPOSE 8050
HEALTHCHECK --interval=30s --timeout=10s --start-period=60s \
    CMD ["python", "-c", "import os, urllib.request as r; r.build_opener(r.ProxyHandler({})).open(f'http://127.0.0.1:{os.environ[\"MAPCHECK_PORT\"]}/healthz', timeout=8)"]
# It listens beyond loopback, so it exits unless sign-in is set up.
CMD ["mapcheck", "serve"]
