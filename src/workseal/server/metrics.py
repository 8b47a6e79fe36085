"""What `/metrics` reports. Each label takes a few fixed values, and none comes from a caller."""

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    ProcessCollector,
)

REGISTRY = CollectorRegistry()
ProcessCollector(registry=REGISTRY)

REQUESTS = Histogram(
    "workseal_request_seconds",
    "The time taken to answer an HTTP request.",
    ["operation", "status"],
    buckets=(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 60),
    registry=REGISTRY,
)
COMMANDS = Histogram(
    "workseal_command_seconds",
    "The time that a command took in the writer, without its batch's first read and its commit.",
    ["command"],
    buckets=(0.0005, 0.002, 0.01, 0.05, 0.25, 1, 10),
    registry=REGISTRY,
)
UNLOCKED_FAILURES = Counter(
    "workseal_unlocked_batch_failures",
    "Batches that failed without the lock, other than by being overtaken, and were run again.",
    registry=REGISTRY,
)
OVERLOADS = Counter(
    "workseal_overloads", "Requests turned away by a limit.", ["limit"], registry=REGISTRY
)
for _limit in ("RATE", "READS", "SOCKETS"):  # Prometheus sees no rise in a series that begins at 1.
    OVERLOADS.labels(_limit)
FAULTS = Counter("workseal_faults", "Faults of the server's own.", registry=REGISTRY)
RESTARTS = Counter("workseal_neo4j_restarts", "Restarts of its own Neo4j.", registry=REGISTRY)
WRITES = Gauge("workseal_writes_waiting", "Writes waiting for a batch.", registry=REGISTRY)
CLAIMS = Gauge("workseal_claims_waiting", "Claims waiting for work.", registry=REGISTRY)
READS = Gauge("workseal_reads_in_flight", "Reads under way.", registry=REGISTRY)
SOCKETS = Gauge("workseal_sockets_open", "Open WebSockets.", registry=REGISTRY)
