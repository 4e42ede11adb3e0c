# A larger room: a three-node Redis Cluster, two dealers, two edges, and metrics on TCP 9212.
#   docker compose -f compose.yaml -f compose.cluster.yaml up
# It has a name, and so volumes, of its own; `felt backup` and `felt restore` move a room into it.
name: felt-cluster

x-node: &node
  command: >
    redis-server --aclfile /secrets/redis/users.acl --appendonly yes --appendfsync always
    --auto-aof-rewrite-min-size 8mb --maxmemory-policy noeviction --save "" --cluster-enabled yes

x-other-node: &other-node
  <<: *node
  image: redis:8-alpine
  restart: unless-stopped
  user: redis
  depends_on:
    admin: { condition: service_completed_successfully }

x-health: &health
  interval: 60s
  timeout: 15s
  start_period: 60s
  start_interval: 3s

x-service: &service
  environment:
    FELT_METRICS_PORT: "9212"
  depends_on:
    cluster: { condition: service_completed_successfully }

services:
  # The nodes remember each other by address, so those are fixed.
  redis:
    <<: *node
    networks: { default: { ipv4_address: 172.29.21.11 } }

  redis-2:
    <<: *other-node
    networks: { default: { ipv4_address: 172.29.21.12 } }
    volumes: ["data-2:/data", "acl:/secrets/redis:ro"]
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "redis-cli -u redis://redis-2:6379 ping | grep -q NOAUTH"]

  redis-3:
    <<: *other-node
    networks: { default: { ipv4_address: 172.29.21.13 } }
    volumes: ["data-3:/data", "acl:/secrets/redis:ro"]
    healthcheck:
      <<: *health
      test: [CMD-SHELL, "redis-cli -u redis://redis-3:6379 ping | grep -q NOAUTH"]

  # Joins the nodes on the first start, and ends. The services need to be told of only one.
  cluster:
    image: redis:8-alpine
    restart: "no"
    user: "1000"
    volumes: ["default-password:/secrets/default:ro"]
    command:
      - sh
      - -c
      - >
        export REDISCLI_AUTH="$$(cat /secrets/default/password)";
        redis-cli -u redis://redis:6379 cluster info | grep -q cluster_known_nodes:3 ||
        redis-cli --cluster create redis:6379 redis-2:6379 redis-3:6379 --cluster-yes
    depends_on:
      redis: { condition: service_healthy }
      redis-2: { condition: service_healthy }
      redis-3: { condition: service_healthy }

  dealer: *service
  bank: *service
  edge: *service

  dealer-1:
    <<: *service
    extends: { file: compose.yaml, service: dealer }
    environment:
      FELT_METRICS_PORT: "9212"
      FELT_SHARD: "1"

  edge-2:
    <<: *service
    extends: { file: compose.yaml, service: edge }
    ports: !override ["2122:2121/udp"]

  metrics:
    <<: *service
    extends: { file: compose.yaml, service: bank }
    command: [felt, serve, metrics]
    environment:
      FELT_METRICS_PORT: "9212"
      FELT_REDIS: redis://reader@redis:6379?password_file=/secrets/reader/password
    volumes: !override ["reader-password:/secrets/reader:ro"]
    ports: ["127.0.0.1:9212:9212"]
    healthcheck:
      test: [CMD, felt, health, metrics]

networks:
  default:
    ipam:
      config: [{ subnet: 172.29.21.0/24, ip_range: 172.29.21.128/25 }]

volumes:
  data-2:
  data-3:
