# deploy/docker/install writes the settings to .env, beside this file.
name: hudserver

x-lasting: &lasting
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging:
    driver: json-file
    options: { max-size: 10m, max-file: "5" }

x-hudserver: &hudserver
  <<: *lasting
  image: hudserver:${HUDSERVER_VERSION:?Run deploy/docker/install}
  # The image is built here. One of that name in a registry would be a stranger's.
  pull_policy: never
  init: true
  read_only: true
  cap_drop: [ALL]
  tmpfs: [/tmp]
  env_file: .env
  environment:
    HUDSERVER_REDIS_URL: redis://redis:6379/0
    HUDSERVER_PORT: "8000"
    # Caddy, whose word is taken for where a request came from.
    HUDSERVER_PROXIES: ${HUDSERVER_PROXIES:-1}
    HUDSERVER_COMMAND: deploy/docker/hudserver
  volumes: ["data:/data"]
  depends_on:
    redis: { condition: service_healthy }

services:
  hudserver:
    <<: *hudserver
    build: { context: ../.., dockerfile: deploy/docker/Dockerfile, target: hudserver }
    # Time to finish the requests, and any post to Discord, that are under way.
    stop_grace_period: 30s
    networks: [web, store]

  backup:
    <<: *hudserver
    command: [/opt/hudserver/deploy/backup-daily]
    # Until the first start has made a community, there is nothing to back up.
    depends_on:
      hudserver: { condition: service_healthy }
    healthcheck:
      # A backup from the last two days, or one being written.
      test: [CMD-SHELL, "find backups -name '*.backup' -mmin -2880 -o -name .unfinished | grep -q ."]
      interval: 10s
      start_period: 60s
    networks: [store]

  redis:
    <<: *lasting
    image: redis:7.4-alpine
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction, --save, ""]
    stop_grace_period: 60s
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 5s
      start_period: 10m
    volumes: ["redis:/data"]
    networks: [store]

  caddy:
    <<: *lasting
    image: hudserver-caddy:${HUDSERVER_VERSION:?Run deploy/docker/install}
    pull_policy: never
    build: { context: ../.., dockerfile: deploy/docker/Dockerfile, target: caddy }
    cap_drop: [ALL]
    cap_add: [NET_BIND_SERVICE]
    environment:
      HUDSERVER_HOSTNAMES: ${HUDSERVER_HOSTNAMES:?Run deploy/docker/install}
      HUDSERVER_UPSTREAM: hudserver:8000
    ports: ["80:80", "443:443", "443:443/udp"]
    healthcheck:
      test: [CMD, nc, -z, 127.0.0.1, "443"]
      interval: 10s
    volumes: ["caddy:/data"]
    networks: [web]

networks:
  web:
  store:
    internal: true

volumes:
  data:
  redis:
  caddy:
