FROM python:3.11-slim

WORKDIR /src
COPY requirements.txt constraints.txt ./
RUN pip install --no-cache-dir -c constraints.txt -r requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps . \
    && useradd --create-home mapcheck \
    && install -d -o mapcheck /data

USER mapcheck
WORKDIR /data
ENV MAPCHECK_HOME=/data NUMBA_CACHE_DIR=/data/compiled
VOLUME /data
EXPOSE 8050
# Needs MAPCHECK_SECRET, as it listens beyond loopback.
CMD ["mapcheck", "serve", "--host", "0.0.0.0", "--port", "8050", "--no-browser"]
