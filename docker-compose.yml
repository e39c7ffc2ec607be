# One node:   docker compose up
# Two nodes:  docker compose --profile cluster up haproxy
# A site:     DOMAIN=games.example.org docker compose --profile https up caddy
# The last is open to all, on ports 80 and 443.
# Each other serves gRPC on 50051 and browsers on 8080, to this machine alone unless PUBLISH_ON
# names another address. Set POSTGRES_PASSWORD (letters and digits) before the first start.
# Metrics are on each node's port 9090, which only the other containers can reach.
name: citadels

x-node: &node
  build: .
  restart: unless-stopped
  stop_grace_period: 30s

x-ports: &ports
  - ${PUBLISH_ON:-127.0.0.1}:50051:50051
  - ${PUBLISH_ON:-127.0.0.1}:8080:8080

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    # An error's details would put players' hands in the log.
    command: postgres -c log_error_verbosity=terse -c log_min_error_statement=panic
    shm_size: 256mb
    environment:
      POSTGRES_USER: citadels
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-citadels}
    volumes:
      - games:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, as the image's first start runs a temporary server on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=citadels]
      interval: 2s
      retries: 30

  citadels:
    <<: *node
    ports: *ports
    environment:
      CITADELS_DATABASE_URL: postgresql://citadels:${POSTGRES_PASSWORD:-citadels}@postgres/citadels
      CITADELS_METRICS_PORT: 9090
    depends_on:
      postgres: {condition: service_healthy}

  caddy:
    profiles: [https]
    image: caddy:2
    restart: unless-stopped
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      DOMAIN: ${DOMAIN:-localhost}
      NODE_GRPC: site:50051
      NODE_HTTP: site:8080
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks: [front]
    depends_on:
      site: {condition: service_healthy}

  site:
    <<: *node
    profiles: [https]
    environment:
      CITADELS_DATABASE_URL: postgresql://citadels:${POSTGRES_PASSWORD:-citadels}@postgres/citadels
      CITADELS_METRICS_PORT: 9090
      CITADELS_SITE_URL: https://${DOMAIN:-localhost}
      CITADELS_TRUSTED_PROXIES: 172.29.83.0/24
    networks: [default, front]
    depends_on:
      postgres: {condition: service_healthy}

  haproxy:
    profiles: [cluster]
    image: haproxy:3.2
    restart: unless-stopped
    ports: *ports
    environment:
      GRPC_BIND: :50051
      HTTP_BIND: :8080
      NODE1_HOST: node1
      NODE1_GRPC_PORT: 50051
      NODE1_HTTP_PORT: 8080
      NODE2_HOST: node2
      NODE2_GRPC_PORT: 50051
      NODE2_HTTP_PORT: 8080
    volumes:
      - ./deploy/haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
    networks: [front]
    depends_on:
      node1: {condition: service_healthy}
      node2: {condition: service_healthy}

  node1: &clustered
    <<: *node
    profiles: [cluster]
    environment:
      CITADELS_DATABASE_URL: postgresql://citadels:${POSTGRES_PASSWORD:-citadels}@pgbouncer/citadels
      CITADELS_METRICS_PORT: 9090
      CITADELS_NATS_URL: nats://nats:4222
      CITADELS_TRUSTED_PROXIES: 172.29.83.0/24
    networks: [default, front]
    depends_on:
      pgbouncer: {condition: service_healthy}
      nats: {condition: service_healthy}

  node2: *clustered

  pgbouncer:
    profiles: [cluster]
    build: deploy/pgbouncer
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-citadels}
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=citadels]
      interval: 2s
      retries: 30
    depends_on:
      postgres: {condition: service_healthy}

  nats:
    profiles: [cluster]
    image: nats:2-alpine
    restart: unless-stopped
    command: [nats-server, --http_port, "8222"]
    healthcheck:
      test: [CMD, wget, -q, --spider, "http://127.0.0.1:8222/healthz"]
      interval: 2s
      retries: 30

networks:
  # Only the proxy and the nodes are on it, so the nodes can believe its X-Forwarded-For.
  front:
    ipam:
      config:
        - subnet: 172.29.83.0/24

volumes:
  certificates:
  games:
