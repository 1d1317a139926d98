# POSTGRES_PASSWORD=… docker compose -f infra/deploy/compose.yaml up
name: stillsafe

x-stillsafe: &stillsafe
  build: { context: ../.., dockerfile: infra/deploy/Dockerfile }
  image: stillsafe
  restart: unless-stopped
  cap_drop: [ALL]
  stop_grace_period: 45s
  environment:
    DATABASE_URL: postgres://stillsafe:${POSTGRES_PASSWORD:?choose a password of letters and digits}@postgres/stillsafe
    KAFKA_BROKERS: kafka:9092
    OTEL_EXPORTER_OTLP_ENDPOINT: http://collector:4318
    STILLSAFE_PUBLIC_URL: ${STILLSAFE_PUBLIC_URL:-http://127.0.0.1:7340}
  depends_on:
    postgres: { condition: service_healthy }
    kafka: { condition: service_healthy }

services:
  # The only container with the keys, which it makes in its volume at first start.
  core:
    <<: *stillsafe
    command: [serve, --services, 'api,ingest,registry-watcher,osv-sync,scoring,certification,notifier']
    ports: ['127.0.0.1:7340:7340']
    volumes: [keys:/data]

  static-scanner:
    <<: *stillsafe
    command: [serve, --services, static-scanner]

  sandbox:
    <<: *stillsafe
    command: [serve, --services, sandbox]
    # It makes namespaces of its own and mounts /proc in them, which the default profiles forbid.
    security_opt: [seccomp=unconfined, apparmor=unconfined, systempaths=unconfined]

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: stillsafe
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, stillsafe]
      interval: 2s
      retries: 60

  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_LISTENERS: PLAINTEXT://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: PLAINTEXT://kafka:9092
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_LOG_DIRS: /var/lib/kafka/data
    volumes: [kafka:/var/lib/kafka/data]
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, 'localhost:9092']
      interval: 10s
      retries: 30

  collector:
    image: otel/opentelemetry-collector-contrib:0.135.0
    restart: unless-stopped
    volumes: ['./collector.yaml:/etc/otelcol-contrib/config.yaml:ro']
    ports: ['127.0.0.1:9464:9464']

volumes:
  keys:
  postgres:
  kafka:
