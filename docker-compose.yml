# `docker compose up --detach --scale worker=2`, then `docker compose logs web` for the first account's link.
# Settings go in a file called .env beside this one: see docs/deployment.md.
name: diarize-web

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # rotates, unlike the default

x-application: &application
  <<: *service
  build: .
  init: true
  cap_drop: [ALL]
  env_file:
    - path: .env
      required: false
  environment:
    DIARIZE_URL: ${DIARIZE_URL:-http://127.0.0.1:${DIARIZE_PORT:-8000}}
    DATABASE_URL: postgres://diarize@postgres:5432/diarize
    DATABASE_PASSWORD_FILE: /secrets/postgres
    REDIS_URL: redis://redis:6379/0
    REDIS_PASSWORD_FILE: /secrets/redis
  volumes:
    - data:/data
    - secrets:/secrets:ro

services:
  web:
    <<: *application
    command: [diarize-web, web, --host=0.0.0.0, --port=8000]
    ports:
      - ${DIARIZE_BIND:-127.0.0.1}:${DIARIZE_PORT:-8000}:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_healthy }
    healthcheck: # never through HTTP_PROXY
      test:
        - CMD
        - python
        - -c
        - import urllib.request as u; u.build_opener(u.ProxyHandler({})).open('http://127.0.0.1:8000/healthz')
      interval: 10s
      timeout: 5s
      start_period: 2m

  worker:
    <<: *application
    command: [diarize-web, worker]
    depends_on:
      web: { condition: service_healthy } # it has migrated the database
    healthcheck: # a worker touches its file whenever it has told the database that it is alive
      test: [CMD-SHELL, 'find /data/workers -name "$$(uname -n)-*" -mmin -1 | grep -q .']
      interval: 10s
      start_period: 1m

  postgres:
    <<: *service
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: diarize
      POSTGRES_DB: diarize
      POSTGRES_PASSWORD_FILE: /secrets/postgres
    command: [postgres, -c, max_connections=200] # the web server uses up to 32, and each worker 3
    volumes:
      - postgres:/var/lib/postgresql/data
      - secrets:/secrets:ro
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck: # over TCP, which the image opens only once it has made the database
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432, --username=diarize]
      interval: 5s
      start_period: 1m

  redis: # its messages only wake the workers, so it saves nothing
    <<: *service
    image: redis:7-bookworm
    user: "10001" # who owns the password
    command:
      - sh
      - -c
      - |
        exec redis-server - --bind 0.0.0.0 --port 6379 --save "" <<END
        requirepass $$(cat /secrets/redis)
        END
    volumes:
      - secrets:/secrets:ro
    depends_on:
      secrets: { condition: service_completed_successfully }
    healthcheck:
      test: [CMD-SHELL, "REDISCLI_AUTH=$$(cat /secrets/redis) redis-cli -p 6379 ping | grep -q PONG"]
      interval: 5s

  secrets: # generates the two passwords on the first start, and exits
    build: .
    command: [python, -m, diarize_web.secret_key, /secrets/postgres, /secrets/redis]
    network_mode: none
    volumes:
      - secrets:/secrets

volumes:
  data:
  postgres:
  secrets:
