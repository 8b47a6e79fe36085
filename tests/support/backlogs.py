"""Reading back what an import made."""

from pathlib import Path

# Public projects' files, which aren't ours to commit. Without them their tests are skipped.
SAMPLES = Path(__file__).resolve().parents[3] / "shared" / "data"


def edges(owner):
    return {
        (edge.from_id, edge.kind, edge.to_id)
        for item in owner.items()
        for edge in owner.dependencies(item.id)
    }


def ready(owner):
    return {item.id for item in owner.ready(first=500)}


def places(report):
    return sorted(entry["where"] for entry in report["skipped"])
