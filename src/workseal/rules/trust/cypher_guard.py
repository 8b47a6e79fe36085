"""Who may run Cypher, and which queries only read the graph.

Neo4j's READ mode stops writes and nothing else: under it, a query can still load a file or a URL,
and end another's transaction. So a query is judged by its plan, before any of it runs.
"""

import re
from collections.abc import Collection, Iterable

from workseal.refusals import Code, Obstacle, invalid, listed, too_large
from workseal.rules.trust.callers import Caller

MOST_ROWS = 10_000

# Every operator that only reads. One that a later Neo4j adds is refused until it is listed.
_READS = re.compile(
    r"""
    AllNodesScan | NodeByLabelScan | (Union|Intersection|Subtraction)NodeByLabelsScan
    | Node(Unique)?IndexSeek(ByRange)? | NodeIndex(Contains|EndsWith)?Scan | MultiNodeIndexSeek
    | NodeBy(Element)?IdSeek | (Node|Relationship)CountFromCountStore
    | (Directed|Undirected)(
        AllRelationshipsScan | RelationshipTypeScan | UnionRelationshipTypesScan
        | RelationshipBy(Element)?IdSeek | RelationshipIndex(Contains|EndsWith)?Scan
        | Relationship(Unique)?IndexSeek(ByRange)?
    )
    | (Optional|VarLength)?Expand | Repeat | (Stateful)?ShortestPath | ProjectEndpoints
    | Triadic(Selection|Build|Filter) | NullifyMetadata
    | (Let)?(SelectOr)?(Anti)?SemiApply | (RollUp|Conditional|AntiConditional)?Apply | Anti
    | CartesianProduct | (Node|Value)HashJoin | Node(Left|Right)OuterHashJoin | AssertSame\w+
    | Argument | ArgumentTracker | Optional | Filter | Projection | Unwind | CacheProperties
    | (Eager|Ordered)Aggregation | (Ordered)?Distinct | (Ordered)?Union | Eager | PreserveOrder
    | (Partial)?(Sort|Top) | Top1WithTies | (Exhaustive)?Limit | Skip | EmptyRow | ProduceResults
    """,
    re.VERBOSE,
)
_WHY = {
    "LoadCSV": "LOAD CSV would read a file or a URL",
    "ProcedureCall": "it calls a procedure",
    "TerminateTransactions": "it would end transactions",
}
_FIRST_WORD = re.compile(r"(?:\s|//[^\r\n]*|/\*.*?\*/)*+([A-Za-z]*)", re.DOTALL)
_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})")
_OPTIONS = ("CYPHER", "EXPLAIN", "PROFILE", "USE")
_REMEDY = "Only read the graph, with MATCH, WITH, UNWIND, CALL { } and RETURN."


def may_query(caller: Caller, analysts: Collection[str]) -> Obstacle | None:
    if caller.actor and (caller.operator_name or caller.actor.id in analysts):
        return None
    return Obstacle(
        Code.FORBIDDEN,
        message="Cypher sees every workspace, so it is for the server's operators and analysts.",
        remedy="Have an operator add your id to WORKSEAL_ANALYSTS.",
    )


def check_request(text: str, parameters: object, max_rows: int) -> Iterable[Obstacle]:
    # Neo4j reads escapes before all else, in keywords and comments too.
    plain = _ESCAPE.sub(lambda escape: chr(int(escape[1], 16)), text)
    word = opening[1].upper() if (opening := _FIRST_WORD.match(plain)) else ""
    if word in _OPTIONS:
        yield _forbidden(f"it opens with {word}, which changes how or where it runs")
    elif not word:
        yield invalid("query", "must open with a clause, such as MATCH")
    if not isinstance(parameters, dict | None):
        yield invalid("parameters", "must be a JSON object")
    if max_rows < 1:
        yield invalid("maxRows", "must be at least 1")
    if max_rows > MOST_ROWS:
        yield too_large("maxRows", f"{MOST_ROWS:,} rows", "Aggregate, or use SKIP and LIMIT.")


def check_plan(query_type: str | None, operators: Iterable[str]) -> Obstacle | None:
    """`query_type` is Neo4j's: r, w, rw, or s for schema and administration."""
    others = sorted({name for name in operators if not _READS.fullmatch(name)})
    if query_type in ("w", "rw"):
        return _forbidden("it writes")
    if reasons := [_WHY[name] for name in others if name in _WHY]:
        return _forbidden(" and ".join(reasons))
    if query_type != "r" or any(name.startswith("Show") for name in others):
        return _forbidden("it is a command of administration")
    return _forbidden(f"its plan needs {listed(others)}") if others else None


def _forbidden(why: str) -> Obstacle:
    return Obstacle(Code.FORBIDDEN, f"The query is refused: {why}.", _REMEDY)
