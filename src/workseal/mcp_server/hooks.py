"""Answers a coding agent's hooks: a session starts, a plan is accepted, or the model stops."""

import hashlib
import re
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from workseal.client import Client, Home, Refused, holders, programs
from workseal.client.wire import Json
from workseal.mcp_server.answers import as_text
from workseal.mcp_server.enrolling import Surroundings, agent_client, ensure_enrolled
from workseal.mcp_server.held import HeldItem, held_items
from workseal.render.words import counted
from workseal.text.quoting import own_lines
from workseal.text.tokens import CHARACTERS_A_TOKEN

COOLDOWN_SECONDS = 1800
# Claude Code and Codex cut a text of over 10,000 characters. No character is less than a byte.
MOST_BYTES = 9_500

_MOST_BRIEFED = 4
_MOST_NAMED = 20
_READ_FIRST = "The host's state binds you: before you work on an item, read it with get_context."


@dataclass(frozen=True, slots=True)
class _Hook:
    agent: Client
    client: Client  # The session's holder's if that is live, and otherwise the agent's.
    kind: str  # Of the coding agent.
    given: Json
    reminded: Path  # Touched at each reminder to this conversation.

    def held(self) -> list[HeldItem]:
        return held_items(self.client)[:_MOST_NAMED]


def _session_start(hook: _Hook) -> Json:
    if not (ids := [held.item_id for held in hook.held()]):
        ready = counted(hook.client.ready(first=0, count_total=True).total_count or 0, "item")
        text = f"Workseal: you hold nothing. Ready: {ready}. Its tool claim_item takes the next."
        return _context("SessionStart", text)
    briefed, parts = ids[:_MOST_BRIEFED], [f"Workseal: you hold {', '.join(ids)}."]
    if rest := ids[_MOST_BRIEFED:]:
        parts.append(f"There is no room to brief you on {', '.join(rest)}. {_READ_FIRST}")
    for index, item_id in enumerate(briefed):
        room = (MOST_BYTES - _size("\n".join(parts))) // (len(briefed) - index)
        parts.append(_briefing(hook.client, item_id, room - 1))
    return _context("SessionStart", "\n".join(parts))


def _briefing(client: Client, item_id: str, room: int) -> str:
    """Return a briefing of at most `room` bytes, with the host's state whole, or say why not."""
    tokens = int(room / CHARACTERS_A_TOKEN)
    while True:
        try:
            text = as_text(own_lines(client.briefing(item_id, max_tokens=tokens).text))
        except Refused as refused:
            if refused.code != "BUDGET_TOO_SMALL":
                return as_text([f"No briefing for {item_id}: {refused}"])
            return f"The briefing for {item_id} is too long to show here. {_READ_FIRST}"
        if _size(text) <= room:
            return text
        tokens = int(0.9 * min(tokens, len(text) / CHARACTERS_A_TOKEN) * room / _size(text))


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))


def _plan(hook: _Hook) -> Json | None:
    match hook.given:
        # The response comes first, since the user may have edited the plan before accepting it.
        case {"tool_response": {"plan": str(plan)}} | {"tool_input": {"plan": str(plan)}} if plan:
            slug = hook.agent.stash_plan(_slug(plan), plan).slug
            advice = "create_work_tree can copy its sections into notes."
            return _context("PostToolUse", f"Workseal stashed this plan as {slug}: {advice}")
    return None


def _slug(plan: str) -> str:
    """Name a plan by its first words, and add a digest so that no plan replaces another."""
    words = "-".join(re.findall(r"[a-z0-9]+", plan.lower())[:5])[:40]
    return f"{words or 'plan'}-{hashlib.sha256(ascii(plan).encode()).hexdigest()[:6]}"


def _stop(hook: _Hook) -> Json | None:
    if hook.given.get("stop_hook_active") or _awaits_tasks(hook.given) or _is_cooling(hook):
        return None
    if not (held := hook.held()):
        return None
    advice = "Finish with advance_item, or use hand_off. If you await the user, just stop."
    text = as_text(line for each in held for line in _reminder(hook.client, each))
    if _size(f"{text}\n{advice}") > MOST_BYTES:
        ids = ", ".join(each.item_id for each in held)
        text = f"Workseal: you still hold {ids}. get_context says what an item owes."
    with suppress(OSError):  # At worst it reminds again.
        hook.reminded.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        hook.reminded.touch()
    if hook.kind == "codex":  # It has no other way to tell the model something at a stop.
        return {"decision": "block", "reason": f"{text}\n{advice}"}
    return _context("Stop", f"{text}\n{advice}")


def _awaits_tasks(given: Json) -> bool:
    """Whether a sub-agent or a command still runs. The model is woken when it ends."""
    tasks = given.get("background_tasks")
    return isinstance(tasks, list) and any(
        not isinstance(task, dict) or task.get("status") in (None, "running", "pending")
        for task in tasks
    )


def _is_cooling(hook: _Hook) -> bool:
    with suppress(OSError):
        return time.time() - hook.reminded.stat().st_mtime < COOLDOWN_SECONDS
    return False


def _reminder(client: Client, held: HeldItem) -> Iterator[str]:
    yield f"Workseal: you still hold {held.item_id}."
    owed = [
        repr(note.key)
        for note in client.details(held.item_id, first=0).expected_notes
        if not note.is_met and (note.role == "REVIEW") == held.is_review
        if note.required or "retrospective" in note.key
    ]
    if owed:
        yield f"It still owes the notes {', '.join(owed)}."
    lacking = {each.code for each in client.obstacles(held.item_id, "COMPLETE")}
    if "APPROVAL_MISSING" in lacking and held.is_review:
        yield "It needs your decision: APPROVE or REQUEST_CHANGES."
    elif "COMMIT_REQUIRED" in lacking and not held.is_review:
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
    event: str,
    given: Json,
    kind: str,
    home: Home,
    name: str,
    workspace: str | None,
    around: Surroundings,
) -> Json | None:
    """Return what to tell a coding agent about one of `HOOKS`, or None if there is nothing."""
    around.start_server_if_down()
    conversation = str(given.get("session_id") or "")
    with ExitStack() as stack:
        agent = client = stack.enter_context(agent_client(home, name, workspace, around, 0))
        actor = ensure_enrolled(agent, name, home, around)
        slots = holders.slots_of(agent, home, around.folder)
        slot = slots.await_session(programs.starting_this_process(kind, conversation))
        holder = holders.holder_in(slot, slots, agent)
        is_live = holder.lasts()
        if not is_live and holder.enrolled and agent.claims_of(holder.key.did):
            is_live = bool(holder.delegate(agent))
        if is_live:
            client = stack.enter_context(Client(agent.address.url, key=holder.key, retry_seconds=0))
        subject = ascii((actor.id, agent.address.url, conversation)).encode()
        reminded = home.path / "sessions" / hashlib.sha256(subject).hexdigest()[:24]
        return HOOKS[event](_Hook(agent, client, kind, given, reminded))
