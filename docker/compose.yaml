# Copy env.example to .env and fill it in, then: docker compose up -d --build
name: essaygrader

x-service: &service
  restart: unless-stopped
  logging:
    driver: local

# Docker hands a campus proxy's address to every container, and the proxy cannot reach what runs in here.
x-direct: &direct
  NO_PROXY: web,localhost,127.0.0.1,${DIRECT_HOSTS:-}
  no_proxy: web,localhost,127.0.0.1,${DIRECT_HOSTS:-}

x-essaygrader: &essaygrader
  <<: *service
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  env_file: .env
  environment:
    ESSAYGRADER_PRODUCTION: "1"
    ESSAYGRADER_SECRET_KEY: ${ESSAYGRADER_SECRET_KEY:?Set it in docker/.env}
    ESSAYGRADER_HOSTS: ${ESSAYGRADER_HOSTS:?Set it in docker/.env}
    ESSAYGRADER_PROXY: "*" # Port 8000 is not published, so visitors come only through the proxy.
    DATABASE_URL: postgresql://essaygrader:${POSTGRES_PASSWORD:?Set it in docker/.env}@postgres/essaygrader
    REDIS_URL: redis://redis
    <<: *direct
  volumes:
    - data:/data
    - models:/models
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy

x-worker: &worker
  <<: *essaygrader
  healthcheck:
    test: [CMD, essaygrader, worker, --check]
    interval: 1m
    start_period: 1m

services:
  proxy:
    <<: *service
    image: caddy:2.11-alpine
    ports: ["80:80", "443:443"]
    # A browser names no host when it asks for an IP address, so Caddy then answers as the first.
    command: [sh, -c, 'FIRST_HOST=$${ESSAYGRADER_HOSTS%%[ ,]*} exec caddy run --config /etc/caddy/Caddyfile']
    environment:
      ESSAYGRADER_HOSTS: ${ESSAYGRADER_HOSTS}
      PROXY_TLS: ${PROXY_TLS:-}
      <<: *direct
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - ./certificates:/certificates:ro
      - proxy:/data
    depends_on: [web]
    healthcheck:
      # This wget does not read no_proxy.
      test: [CMD, wget, -q, -Y, "off", --spider, "http://127.0.0.1:2020"]

  web:
    <<: *essaygrader
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 1m

  quick-worker:
    <<: *worker
    command: [essaygrader, worker, --queue, quick]

  # More of these score a large prompt sooner: docker compose up -d --scale model-worker=3
  model-worker:
    <<: *worker
    command: [essaygrader, worker, --queue, models]

  postgres:
    <<: *service
    image: postgres:17-alpine
    # By default it logs each failed statement and row, which may hold an essay.
    command: [postgres, -c, log_min_error_statement=panic, -c, log_error_verbosity=terse]
    environment:
      POSTGRES_USER: essaygrader
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, essaygrader]
      interval: 5s
      start_period: 1m

  # It carries only job numbers, which the database has too, so it keeps nothing on disk.
  redis:
    <<: *service
    image: redis:7-alpine
    command: [redis-server, --save, ""]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

volumes:
  data:
  database:
  models:
  proxy:
