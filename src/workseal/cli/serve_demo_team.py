"""The demo's second branch of work, which a team has got half-way through."""

from contextlib import ExitStack

from workseal.cli.serve_demo import creation_of
from workseal.client import Client, Home, NewItem, NewStateNote, Source

_ROOT = "catalogue"
_DAY = 86_400


def _story(item_id: str, title: str, description: str, *blocked_by: str) -> NewItem:
    text = NewItem(id=item_id, title=title, description=description)
    return text | {"type": "story", "parent_id": _ROOT, "blocked_by": blocked_by}


_ITEMS: list[NewItem] = [
    {"id": _ROOT, "title": "Let customers search the catalogue", "type": "epic"},
    _story("stock", "Import the stock list nightly", "The till exports 41,000 titles as CSV."),
    _story("index", "Index titles and authors", "Forgive accents and one typo.", "stock"),
    _story("covers", "Show cover images", "Fall back to a plain cover with the title.", "stock"),
    _story("isbn", "Look a book up by ISBN", "Accept 10 or 13 digits, with hyphens.", "stock"),
    _story("results", "Build the results page", "Books in stock come first.", "index", "covers"),
]
_SETTLED = [
    NewStateNote("goal", "OBJECTIVE", "Any book is found in two tries.", Source("Kick-off")),
    NewStateNote("hosting", "CONSTRAINT", "No hosted search service.", Source("The budget")),
]
_GUESS = NewStateNote("engine", "DECISION", "SQLite's FTS5 is fast enough.", Source("A trial run"))


def load(operator: Client, home: Home) -> None:
    """Load the team's work, but only once, and never into a workspace that has its own fleet."""
    if creation_of(operator, _ROOT) or operator.agents(first=1):
        return
    keys = {name: home.ensure_key(name) for name in ("lead", "back", "front", "checker", "merger")}
    operator.register_director(keys["lead"].did, "lead")
    operator.enroll_actor(keys["checker"].did, "checker")
    for name in ("back", "front"):
        operator.register_worker(keys[name].did, name, "PERSISTENT", reports_to="lead")
    operator.register_steward(
        keys["merger"].did, "merger", "MERGE", triggers=["task_completed"], reports_to="lead"
    )
    with ExitStack() as stack:
        url = operator.address.url
        _work(operator, *(stack.enter_context(Client(url, key=key)) for key in keys.values()))


def _work(operator: Client, *team: Client) -> None:
    lead, back, front, checker, merger = team

    def take(worker: Client, name: str, item_id: str) -> None:
        lead.assign_item(item_id, name, start=True)
        worker.claim_item(item_id, ttl_seconds=_DAY)

    def deliver(worker: Client, item_id: str, tests: int, evidence: str, verdict: str) -> None:
        worker.record_test_result(item_id, passed=True, total_tests=tests, passed_tests=tests)
        worker.write_note(item_id, evidence, key="evidence")
        worker.advance(item_id, "SUBMIT")
        checker.write_note(item_id, verdict, key="verdict")

    lead.create_items(_ITEMS)
    operator.update_task_state(_ROOT, 0, notes=_SETTLED)
    for name in ("lead", "back", "front"):
        lead.update_agent_session(name, "RUNNING")

    take(back, "back", "stock")
    deliver(back, "stock", 14, "Last week's export loads in 9 s.", "Bad rows are reported. Good.")
    for status in ("MERGING", "MERGED"):
        merger.update_orchestration("stock", merge_status=status)

    take(front, "front", "covers")
    deliver(front, "covers", 6, "Checked with and without a cover.", "Each image has its alt text.")

    take(back, "back", "index")
    back.propose_task_state("index", 0, [_GUESS], as_assumption=True)
    failure = "'Bronte' doesn't find 'Brontë'."
    back.record_test_result("index", passed=False, failed_tests=1, error_message=failure)

    take(front, "front", "isbn")
    front.send_inbox_note("isbn", "index", "312 old books have no ISBN. Don't use it as the key.")
