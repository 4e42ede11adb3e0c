# Lets players find the room by broadcast, which Docker's published ports do not reliably pass. For Linux:
#   docker compose -f compose.yaml -f compose.lan.yaml up
x-bot: &bot
  network_mode: host
  environment:
    FELT_HOST: 127.0.0.1
    FELT_ADVERTISE: ${FELT_ADVERTISE:-}

services:
  # The edge is outside Docker's network, so it needs a port that it knows: any but Redis's usual one.
  redis:
    ports: ["127.0.0.1:${LAN_REDIS_PORT:-6321}:6379"]
  edge:
    network_mode: host
    ports: !reset []
    environment:
      FELT_REDIS: redis://edge@127.0.0.1:${LAN_REDIS_PORT:-6321}?password_file=/secrets/edge/password
      FELT_TRUSTED: 127.0.0.0/8
  bot-1: *bot
  bot-2: *bot
  web:
    <<: *bot
    ports: !reset []
