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
  environment:
    FELT_REDIS: redis://redis:6379
  depends_on:
    redis: { condition: service_healthy }

x-health: &health
  interval: 60s
  timeout: 10s
  retries: 3
  start_period: 60s
  start_interval: 3s

x-bot: &bot
  <<: *felt
  environment:
    FELT_HOST: edge
    FELT_KEYS: /keys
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
  redis:
    image: redis:8-alpine
    restart: unless-stopped
    user: redis
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction, --save, ""]
    volumes: ["data:/data"]
    # Loopback only: this Redis has no password, and its streams hold hidden cards.
    ports: ["127.0.0.1:6379:6379"]
    healthcheck:
      <<: *health
      test: [CMD, redis-cli, -e, -h, redis, -p, "6379", ping]

  dealer:
    <<: *service
    command: [felt, serve, dealer]
    healthcheck:
      <<: *health
      test: [CMD, felt, health, dealer]

  bank:
    <<: *service
    command: [felt, serve, bank]
    healthcheck:
      <<: *health
      test: [CMD, felt, health, bank]

  edge:
    <<: *service
    command: [felt, serve, edge]
    ports: ["2121:2121/udp"]
    healthcheck:
      <<: *health
      test: [CMD, felt, health, edge]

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
  keys:
