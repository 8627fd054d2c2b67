# The dashboard, with a dask scheduler and workers that only it can reach. See docs/deployment.md.
name: mapcheck

x-image: &image
  image: mapcheck
  pull_policy: never
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  dashboard:
    <<: *image
    build: .
    environment:
      # Passed on where they are set. Without the secret or the header, it will not start.
      MAPCHECK_SECRET:
      MAPCHECK_USER_HEADER:
      MAPCHECK_TRUSTED_PROXY:
      MAPCHECK_ALLOWED_HOSTS:
      MAPCHECK_URL_PREFIX:
      MAPCHECK_QUOTA:
      MAPCHECK_CACHE_BYTES:
      MAPCHECK_SCHEDULER: tcp://scheduler:8786
    # It speaks plain HTTP, so by default only a proxy on this machine can reach it.
    ports: ["${MAPCHECK_PUBLISH:-127.0.0.1:8050}:8050"]
    volumes: ["workspace:/data"]
    networks: [default, cluster]
    depends_on:
      scheduler:
        condition: service_healthy

  scheduler:
    <<: *image
    command: [dask, scheduler, --port, "8786", --no-dashboard]
    networks: [cluster]
    healthcheck:
      test: [CMD, python, -c, "import socket; socket.create_connection(('127.0.0.1', 8786), 5)"]
      interval: 10s

  worker:
    <<: *image
    # With a memory limit, dask would spill users' data to temporary files.
    command: [dask, worker, "tcp://scheduler:8786", --nthreads, "1", --memory-limit, "0", --no-dashboard]
    environment:
      # Threads that spin while they wait are slow on shared cores.
      OMP_WAIT_POLICY: passive
    networks: [cluster]
    deploy:
      replicas: ${MAPCHECK_WORKERS:-3}
    healthcheck:
      disable: true
    depends_on: [scheduler]

networks:
  # Whoever reaches a scheduler can run code on it.
  cluster:
    internal: true

volumes:
  workspace:
