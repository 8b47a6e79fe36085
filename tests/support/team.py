"""Words for the stories of inboxes, the fleet and protected state."""

import io

from support.fields import ask, of_item
from workseal.audit.verification import verify


def send(client, sender, to, body="Mind the cache", selection="note { id }", **more):
    given = {"from": sender, "to": to, "body": body, **more}
    return ask(client, "sendInboxNote", selection, input=given)


def inbox(client, item_id, selection="body", arguments="", **options):
    return of_item(client, item_id, f"inbox{arguments} {{ nodes {{ {selection} }} }}", **options)[
        "nodes"
    ]


def acknowledge(client, item_id, *ids, **more):
    return [
        n["id"] for n in ask(client, "acknowledgeInbox", "id", itemId=item_id, noteIds=ids, **more)
    ]


def assign(client, item_id, agent, **more):
    return ask(client, "assignItem", "role", itemId=item_id, agentId=agent, **more)["role"]


def orchestration(client, item_id, selection):
    return of_item(client, item_id, f"orchestration {{ {selection} }}")


def orchestrate(client, item_id, **patch):
    return ask(client, "updateOrchestration", "role", itemId=item_id, patch=patch)["role"]


def merge(client, item_id, *statuses):
    """Gives the item's role after the last."""
    return [orchestrate(client, item_id, mergeStatus=status) for status in statuses][-1]


def channel_of(client, agent):
    return ask(client, "agent", "channel { id }", id=agent)["channel"]["id"]


def messages(client, agent, selection="kind itemId", unread=False):
    wanted = f"messages(unreadOnly: {str(unread).lower()}) {{ nodes {{ {selection} }} }}"
    rows = ask(client, "channel", wanted, id=channel_of(client, agent))["messages"]["nodes"]
    return [tuple(row.values()) for row in rows]


def state_note(note_id, text="Spend at most 40 EUR.", category="CONSTRAINT", **more):
    return {"id": note_id, "category": category, "text": text, "source": {"label": "User"}, **more}


def state(client, item_id, selection="revision notes { id isActive }"):
    return of_item(client, item_id, f"taskState {{ {selection} }}")


def revision(client, item_id):
    return (state(client, item_id, "revision") or {"revision": 0})["revision"]


def update_state(client, item_id, **delta):
    ask(client, "updateTaskState", itemId=item_id, revision=revision(client, item_id), delta=delta)


def propose(client, item_id, *notes, **more):
    at = revision(client, item_id)
    ask(client, "proposeTaskState", itemId=item_id, revision=at, notes=notes, **more)


def record(client, item_id, execution_id="x-1", **more):
    usual = {"toolName": "pay", "outcome": "SUCCEEDED", "completion": "SETTLED"}
    ask(
        client,
        "recordAction",
        itemId=item_id,
        receipt={"executionId": execution_id, **usual, **more},
    )


def confirmation(status, execution_id="x-1"):
    return {"executionId": execution_id, "status": status, "source": {"label": "Checked remotely"}}


def restore_state(client, item_id, snapshot):
    at = revision(client, item_id)
    ask(client, "restoreTaskState", itemId=item_id, revision=at, snapshot=snapshot)


def briefing(client, item_id, tokens=4000, **options):
    wanted = f"briefing(maxTokens: {tokens}) {{ text tokens omittedCount withheldCount }}"
    return of_item(client, item_id, wanted, **options)


def verified(client):
    """What `verify` makes of the live workspace. It raises if a record and the log disagree."""
    file = io.BytesIO()
    client.export(file)
    file.seek(0)
    return verify(file)
