"""The figures as Markdown, each peer's with how many times faster Workseal is."""

from collections.abc import Iterator, Mapping, Sequence

from benchmarks.comparison import OURS, Figures


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    lines = (f"| {' | '.join(row)} |" for row in (header, *rows))
    return "\n".join([next(lines), "|-" * len(header) + "|", *lines, ""])


def compared(results: Mapping[str, Figures]) -> str:
    ours = results[OURS]
    rows = [
        *([f"Drain, {n} at once", *_drains(results, n)] for n in ours.drains),
        *([name, *_reads(results, name)] for name in ours.reads),
        ["Load the graph", *_loads(results)],
        ["Audit", *(_audit(figures) for figures in results.values())],
    ]
    return table(["", *results], rows)


def _drains(results: Mapping[str, Figures], agents: int) -> Iterator[str]:
    ours = results[OURS].drains[agents]
    for figures in results.values():
        if (theirs := figures.drains.get(agents)) is None:
            yield ""
        elif theirs is ours:
            times = f"{ours.requests.median_ms:.0f} ms, p99 {ours.requests.p99_ms:.0f}"
            yield f"{ours.cycles_a_second:.0f}/s ({times})"
        else:
            ratio = _ratio(ours.cycles_a_second, theirs.cycles_a_second)
            yield f"{theirs.cycles_a_second:.1f}/s ({ratio})"


def _reads(results: Mapping[str, Figures], name: str) -> Iterator[str]:
    ours = results[OURS].reads[name]
    for figures in results.values():
        if (theirs := figures.reads.get(name)) is None:
            yield ""
        else:
            beside = (
                f"p99 {ours.p99_ms:.1f}"
                if theirs is ours
                else _ratio(theirs.median_ms, ours.median_ms)
            )
            yield f"{theirs.median_ms:.1f} ms ({beside})"


def _loads(results: Mapping[str, Figures]) -> Iterator[str]:
    for name, figures in results.items():
        if seconds := figures.load_seconds:
            ratio = _ratio(seconds, results[OURS].load_seconds or 0)
            yield f"{seconds:.1f} s" + ("" if name == OURS else f" ({ratio})")
        else:
            yield ""


def _audit(figures: Figures) -> str:
    if figures.faults:
        return f"{len(figures.faults)} faults, as: {figures.faults[0]}"
    return "clean" if any(drained.requests.median_ms for drained in figures.drains.values()) else ""


def _ratio(more: float, less: float) -> str:
    if not less:
        return "none done"
    digits = 0 if more >= less * 10 else 1 if more >= less * 2 else 2
    return f"{more / less:.{digits}f} \N{MULTIPLICATION SIGN}"
