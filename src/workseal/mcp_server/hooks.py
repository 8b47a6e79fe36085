"""Answers Claude Code's hooks: a session starts, a plan is accepted, or the model stops."""

import hashlib
import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from workseal.client import Client, Home
from workseal.client.wire import Json
from workseal.mcp_server.answers import as_text, briefing_lines
from workseal.mcp_server.session import (
    HeldItem,
    agent_client,
    ensure_enrolled,
    held_items,
)
from workseal.mcp_server.session_files import SessionFiles
from workseal.render.words import counted

COOLDOWN_SECONDS = 1800


@dataclass(frozen=True, slots=True)
class _Hook:
    client: Client
    agent_id: str
    files: SessionFiles
    given: Json

    def held(self) -> list[HeldItem]:
        """Return what this session holds or, failing that, what its agent holds."""
        delegate_id = self.files.delegate_id()
        own = held_items(self.client, delegate_id) if delegate_id else []
        return own or held_items(self.client, self.agent_id)


def _session_start(hook: _Hook) -> Json:
    lines = []
    for held in hook.held():
        lines += [f"Workseal: you hold {held.item_id}.", *briefing_lines(hook.client, held.item_id)]
    if not lines:
        ready = counted(hook.client.ready(first=0, count_total=True).total_count or 0, "item")
        lines = [f"Workseal: you hold nothing. Ready: {ready}. Its tool claim_item takes the next."]
    return _context("SessionStart", as_text(lines))


def _plan(hook: _Hook) -> Json | None:
    match hook.given:
        # The response comes first, since the user may have edited the plan before accepting it.
        case {"tool_response": {"plan": str(plan)}} | {"tool_input": {"plan": str(plan)}} if plan:
            slug = hook.client.stash_plan(_slug(plan), plan).slug
            advice = "create_work_tree can copy its sections into notes."
            return _context("PostToolUse", f"Workseal stashed this plan as {slug}: {advice}")
    return None


def _slug(plan: str) -> str:
    """Name a plan by its first words, and add a digest so that no plan replaces another."""
    words = "-".join(re.findall(r"[a-z0-9]+", plan.lower())[:5])[:40]
    return f"{words or 'plan'}-{hashlib.sha256(ascii(plan).encode()).hexdigest()[:6]}"


def _stop(hook: _Hook) -> Json | None:
    session_id = str(hook.given.get("session_id"))
    is_cooling = time.time() - hook.files.reminded_at(session_id) < COOLDOWN_SECONDS
    if hook.given.get("stop_hook_active") or is_cooling or not (held := hook.held()):
        return None
    lines = [line for each in held for line in _reminder(hook.client, each)]
    hook.files.record_reminder(session_id)
    advice = "Finish with advance_item, or use hand_off. If you await the user, just stop."
    return {"decision": "block", "reason": as_text([*lines, advice])}


def _reminder(client: Client, held: HeldItem) -> Iterator[str]:
    yield f"Workseal: you still hold {held.item_id}."
    details = client.details(held.item_id, first=0)
    is_reviewing = details.item.role == "REVIEW"
    owed = [
        repr(note.key)
        for note in details.expected_notes
        if not note.is_met and (note.role == "REVIEW") == is_reviewing
        if note.required or "retrospective" in note.key
    ]
    if owed:
        yield f"It still owes the notes {', '.join(owed)}."
    lacking = {each.code for each in client.obstacles(held.item_id, "COMPLETE")}
    if "APPROVAL_MISSING" in lacking:
        yield "It needs your decision: APPROVE or REQUEST_CHANGES."
    elif "COMMIT_REQUIRED" in lacking and not is_reviewing:
        yield "It needs a commit: commit your work, and SUBMIT it."
    if held.unread_count:
        yield f"It has {counted(held.unread_count, 'unread note')}."


def _context(event: str, text: str) -> Json:
    return {"hookSpecificOutput": {"hookEventName": event, "additionalContext": text}}


HOOKS: dict[str, Callable[[_Hook], Json | None]] = {
    "session-start": _session_start,
    "plan": _plan,
    "stop": _stop,
}


def answer_hook(
    event: str, given: Json, home: Home, name: str, workspace: str | None
) -> Json | None:
    """Return what to tell Claude Code about one of `HOOKS`, or None if there is nothing to say."""
    with agent_client(home, name, workspace, retry_seconds=0) as client:
        files = SessionFiles(home, name, client.address.url)
        agent = ensure_enrolled(client, name, home)
        return HOOKS[event](_Hook(client, agent.id, files, given))
