# A cluster on one machine. Fill in .env (see .env.example), then:
#   docker compose up --detach --scale worker=4
#   docker compose exec redis redis-cli lpush combined:start_urls https://example.edu/
name: netres

x-environment: &environment
  NETRES_HOME: /data
  NETRES_DATABASE_URL: postgresql://netres:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/netres
  REDIS_URL: redis://default:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
  FILES_STORE: ${FILES_STORE:-/data/files}
  # Passed on only if they are set.
  AWS_ACCESS_KEY_ID:
  AWS_SECRET_ACCESS_KEY:
  AWS_DEFAULT_REGION:
  AWS_ENDPOINT_URL:

x-netres: &netres
  build: { context: ., target: netres }
  user: netres
  init: true
  restart: unless-stopped
  stop_grace_period: 1m
  environment: *environment
  volumes: [collection:/data]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-checks: &checks
  interval: 30s
  timeout: 20s
  start_period: 1m

services:
  postgres:
    image: postgres:15
    user: postgres
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: netres
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    ports: ["127.0.0.1:5432:5432"]
    healthcheck:
      <<: *checks
      interval: 5s
      # Over TCP: while it first sets itself up, the image runs a server on the Unix socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=netres]

  redis:
    image: redis:7
    user: redis
    restart: unless-stopped
    command: [redis-server, --appendonly, "yes", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    volumes: [redis:/data]
    ports: ["127.0.0.1:6379:6379"]
    healthcheck:
      <<: *checks
      interval: 5s
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]

  worker:
    <<: *netres
    command: [netres, crawl, "${NETRES_SPIDER:-combined}", -a, wait=1]
    healthcheck:
      <<: *checks
      test: [CMD, netres, status, --json]

  dashboard:
    <<: *netres
    command: [netres, serve, --host, 0.0.0.0, --port, "8750", --allow-host, dashboard]
    environment:
      <<: *environment
      NETRES_TOKEN: ${NETRES_TOKEN:?set it in .env}
    ports: ["127.0.0.1:8750:8750"]
    healthcheck:
      <<: *checks
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8750/healthz')"]

  scrapyd:
    <<: *netres
    build: { context: ., target: scrapyd }
    environment:
      <<: *environment
      SCRAPYD_BIND_ADDRESS: 0.0.0.0
      SCRAPYD_USERNAME: netres
      SCRAPYD_PASSWORD: ${SCRAPYD_PASSWORD:?set it in .env}
    volumes: [collection:/data, scrapyd:/var/lib/scrapyd]
    ports: ["127.0.0.1:6800:6800"]
    healthcheck:
      <<: *checks
      test:
        - CMD
        - python
        - -c
        - |
          import os, requests
          login = os.environ["SCRAPYD_USERNAME"], os.environ["SCRAPYD_PASSWORD"]
          requests.get("http://127.0.0.1:6800/daemonstatus.json", auth=login).raise_for_status()

volumes:
  collection:
  postgres:
  redis:
  scrapyd:
