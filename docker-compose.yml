# There is no default password: docs/running-for-a-team.md shows how to write the three secrets into .env.
name: cyclescout

x-cyclescout: &cyclescout
  build: .
  init: true
  restart: unless-stopped
  stop_grace_period: 20s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_healthy }

x-settings: &settings
  CYCLESCOUT_DATABASE_URL: postgresql://cyclescout:${POSTGRES_PASSWORD:?set it in .env}@postgres:5432/cyclescout
  CYCLESCOUT_BROKER_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis:6379/0
  CYCLESCOUT_LEASE_S: ${CYCLESCOUT_LEASE_S:-}
  CYCLESCOUT_MAX_CACHE_MB: ${CYCLESCOUT_MAX_CACHE_MB:-}
  CYCLESCOUT_MAX_JOB_S: ${CYCLESCOUT_MAX_JOB_S:-}
  CYCLESCOUT_MAX_QUEUED_JOBS: ${CYCLESCOUT_MAX_QUEUED_JOBS:-}

x-often: &often { interval: 10s, timeout: 5s, retries: 6, start_period: 30s }

services:
  api:
    <<: *cyclescout
    command: [cyclescout, serve, --host, "0.0.0.0", --port, "8000"]
    environment:
      <<: *settings
      CYCLESCOUT_API_TOKENS: ${CYCLESCOUT_API_TOKENS:?set it in .env}
    ports: ["${CYCLESCOUT_PUBLISH:-127.0.0.1:8000}:8000"]
    healthcheck:
      <<: *often
      test:
        - CMD
        - python
        - -c
        - |
          from http.client import HTTPConnection
          api = HTTPConnection("127.0.0.1", 8000)
          api.request("GET", "/healthz")
          assert api.getresponse().status == 200

  worker:
    <<: *cyclescout
    command: [cyclescout, worker]
    environment: *settings
    # Compiled code and other caches; nothing here is needed to keep a result.
    volumes: ["worker-cache:/var/lib/cyclescout"]
    healthcheck:
      test: [CMD, cyclescout, worker, --check]
      interval: 60s
      timeout: 30s

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: cyclescout
      POSTGRES_DB: cyclescout
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["postgres-data:/var/lib/postgresql/data"]
    healthcheck:
      <<: *often
      test: [CMD, pg_isready, --host, 127.0.0.1, --port, "5432", --username, cyclescout]

  redis:
    image: redis:7
    restart: unless-stopped
    # It keeps nothing on disk, because whatever it loses is sent again from the database.
    command: [redis-server, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?set it in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    healthcheck:
      <<: *often
      test: [CMD, redis-cli, -e, -p, "6379", ping]

volumes:
  postgres-data:
  worker-cache:
