# Workseal beside the official Neo4j image. There is no default password:
#
#   echo "WORKSEAL_NEO4J_PASSWORD=$(openssl rand -hex 24)" >> .env
#   docker compose up --wait
#
# Neo4j takes the password at its first start only: 8 characters or more, with no slash.
name: workseal

services:
  workseal:
    build: .
    init: true
    restart: unless-stopped
    # It answers the requests under way for up to 30 s, and then finishes its queued writes.
    stop_grace_period: 60s
    depends_on:
      neo4j:
        condition: service_healthy
    environment:
      WORKSEAL_NEO4J_URI: bolt://neo4j:7687
      WORKSEAL_NEO4J_USER: neo4j
      WORKSEAL_NEO4J_PASSWORD: ${WORKSEAL_NEO4J_PASSWORD:?put a password for Neo4j in .env}
      WORKSEAL_NEO4J_DATABASE: neo4j
      # DIDs, separated by commas, that own every workspace beside the container's own key.
      WORKSEAL_OPERATORS: ${WORKSEAL_OPERATORS:-}
    ports:
      - 127.0.0.1:7411:7411
    volumes:
      - home:/var/lib/workseal
    # Its health check, on /healthz, is in the Dockerfile.

  # No port is published, since whoever can reach Bolt with the password bypasses every gate.
  neo4j:
    image: neo4j:2026.08.1
    restart: unless-stopped
    stop_grace_period: 60s
    environment:
      NEO4J_AUTH: neo4j/${WORKSEAL_NEO4J_PASSWORD:?put a password for Neo4j in .env}
      NEO4J_server_memory_heap_max__size: 1g
      # So that one oversized request is refused, and leaves room for the others.
      NEO4J_db_memory_transaction_max: 560m
      NEO4J_server_memory_pagecache_size: 512m
      NEO4J_server_http_enabled: "false"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_dbms_fleet__manager_enabled: "false"
      NEO4J_server_fleet__discovery_enabled: "false"
      NEO4J_dbms_security_allow__csv__import__from__file__urls: "false"
      NEO4J_db_lock_acquisition_timeout: 2m
      NEO4J_db_transaction_timeout: 10m
    volumes:
      - neo4j:/data
    healthcheck:
      test:
        - CMD-SHELL
        - NEO4J_PASSWORD="$${NEO4J_AUTH#neo4j/}" cypher-shell -u neo4j "RETURN 1"
      interval: 15s
      timeout: 15s
      start_period: 120s

volumes:
  home:
  neo4j:
