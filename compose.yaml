# A full table: `docker compose up`. docs/docker.md says how to play at it and read its streams.
name: felt

x-felt: &felt
  build: .
  restart: unless-stopped
  init: true
  user: felt
  cap_drop: [ALL]

x-service: &service
  <<: *felt
  depends_on:
    redis: { condition: service_healthy }

x-health: &health
  interval: 60s
  timeout: 15s
  retries: 3
  start_period: 60s
  start_interval: 3s

x-bot: &bot
  <<: *felt
  environment:
    FELT_HOST: edge
    FELT_KEYS: /keys
    # For links to another device. No container can see this machine's address, so give it here or in .env.
    FELT_ADVERTISE: ${FELT_ADVERTISE:-localhost}
  volumes: ["keys:/keys"]
  depends_on:
    dealer: { condition: service_healthy }
    bank: { condition: service_healthy }
    edge: { condition: service_healthy }
  command: [felt, bot]
  healthcheck:
    <<: *health
    test: [CMD, felt, health, edge]

services:
  # Makes the passwords on the first start, and ends. It alone sees them all, so the host's own commands run
  # here too: `docker compose run --rm admin felt audit`.
  admin:
    <<: *felt
    restart: "no"
    command: [felt, redis-users, /secrets]
    environment:
      FELT_REDIS: redis://default@redis:6379?password_file=/secrets/default/password
      FELT_ARCHIVE: /archive
    volumes:
      - acl:/secrets/redis
      - default-password:/secrets/default
      - reader-password:/secrets/reader
      - dealer-password:/secrets/dealer
      - bank-password:/secrets/bank
      - edge-password:/secrets/edge
      - archiver-password:/secrets/archiver
      - groups-password:/secrets/groups
      - archive:/archive

  redis:
    image: redis:8-alpine
    restart: unless-stopped
    user: redis
    command: >
      redis-server --aclfile /secrets/redis/users.acl --appendonly yes --appendfsync always
      --auto-aof-rewrite-min-size 8mb --maxmemory-policy noeviction --save ""
    volumes: ["data:/data", "acl:/secrets/redis:ro"]
    # On any free port, which `docker compose port redis 6379` tells. Loopback only: this Redis has no TLS.
    ports: ["127.0.0.1::6379"]
    depends_on:
      admin: { condition: service_completed_successfully }
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "redis-cli -u redis://redis:6379 ping | grep -q NOAUTH"]

  dealer:
    <<: *service
    command: [felt, serve, dealer]
    environment:
      FELT_REDIS: redis://dealer@redis:6379?password_file=/secrets/dealer/password
    volumes: ["dealer-password:/secrets/dealer:ro"]
    healthcheck:
      <<: *health
      test: [CMD, felt, health, dealer]

  bank:
    <<: *service
    command: [felt, serve, bank]
    environment:
      FELT_REDIS: redis://bank@redis:6379?password_file=/secrets/bank/password
    volumes: ["bank-password:/secrets/bank:ro"]
    healthcheck:
      <<: *health
      test: [CMD, felt, health, bank]

  edge:
    <<: *service
    command: [felt, serve, edge]
    environment:
      FELT_REDIS: redis://edge@redis:6379?password_file=/secrets/edge/password
      FELT_CERTIFICATE: /certificate/certificate.pem
      FELT_TRUSTED: 127.0.0.0/8 web
      FELT_WEB_PORT: "8121"
      FELT_ARCHIVE: /archive
    volumes: ["edge-password:/secrets/edge:ro", "certificate:/certificate", "archive:/archive:ro"]
    ports: ["2121:2121/udp"]
    healthcheck:
      <<: *health
      test: [CMD, felt, health, edge]

  archiver:
    <<: *service
    command: [felt, serve, archiver]
    environment:
      FELT_REDIS: redis://archiver@redis:6379?password_file=/secrets/archiver/password
      FELT_ARCHIVE: /archive
    volumes: ["archiver-password:/secrets/archiver:ro", "archive:/archive"]
    healthcheck:
      <<: *health
      test: [CMD, felt, health, archiver]

  web:
    <<: *bot
    command: [felt, serve, web]
    ports: ["8121:8121"]
    healthcheck:
      <<: *health
      test: [CMD, felt, health, web]

  bot-1:
    <<: *bot

  bot-2:
    <<: *bot

volumes:
  data:
  archive:
  keys:
  certificate:
  acl:
  default-password:
  reader-password:
  dealer-password:
  bank-password:
  edge-password:
  archiver-password:
  groups-password:
