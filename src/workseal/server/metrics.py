"""What `/metrics` reports. Each label takes a few fixed values, and none comes from a caller."""

from collections.abc import Iterable
from copy import copy
from dataclasses import dataclass
from itertools import chain

from prometheus_client import (
    CollectorRegistry,
    Counter,
    Gauge,
    Histogram,
    Metric,
    ProcessCollector,
    generate_latest,
)
from prometheus_client.samples import Sample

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
FRONT_RESTARTS = Counter("workseal_front_restarts", "Front processes replaced.", registry=REGISTRY)
WRITES = Gauge("workseal_writes_waiting", "Writes waiting for a batch.", registry=REGISTRY)
OLDEST_WRITE = Gauge(
    "workseal_oldest_write_seconds", "How long the oldest write has waited.", registry=REGISTRY
)
CLAIMS = Gauge("workseal_claims_waiting", "Claims waiting for work.", registry=REGISTRY)
READS = Gauge("workseal_reads_in_flight", "Reads under way.", registry=REGISTRY)
SOCKETS = Gauge("workseal_sockets_open", "Open WebSockets.", registry=REGISTRY)

# Times and limits, of which a sum would mean nothing. The least stands for the server.
_NOT_ADDED = ("_created", "process_start_time_seconds", "process_max_fds")


def collect() -> list[Metric]:
    """This process's numbers."""
    return list(REGISTRY.collect())


def without_gauges(report: Iterable[Metric]) -> list[Metric]:
    return [metric for metric in report if metric.type != "gauge"]


def added(*reports: Iterable[Metric]) -> list[Metric]:
    """The numbers of several processes, as if they were one's."""
    totals: dict[str, tuple[Metric, dict[object, Sample]]] = {}
    for metric in chain(*reports):
        _, samples = totals.setdefault(metric.name, (copy(metric), {}))
        for sample in metric.samples:
            series = (sample.name, *sample.labels.items())
            if earlier := samples.get(series):
                join = min if sample.name.endswith(_NOT_ADDED) else sum
                sample = sample._replace(value=join((earlier.value, sample.value)))
            samples[series] = sample
    for metric, samples in totals.values():
        metric.samples = list(samples.values())
    return [metric for metric, _ in totals.values()]


def text_of(report: list[Metric]) -> bytes:
    return generate_latest(_Report(report))


@dataclass(frozen=True, slots=True)
class _Report:
    metrics: list[Metric]

    def collect(self) -> list[Metric]:
        return self.metrics
