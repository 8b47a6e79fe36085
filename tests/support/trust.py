"""Words for stories of review, revocation and endorsement."""

from support.fields import ask, head, of_item


def review(client, note, decision, reason=None):
    return ask(client, "reviewNote", id=note.id, decision=decision, reason=reason)


def endorse(client, *, items=(), notes=()):
    note_ids = [note.id for note in notes]
    return ask(client, "endorse", itemIds=items, noteIds=note_ids, reason="Read it")


def revoke(client, name, since=None):
    return ask(client, "revokeActor", id=name, reason="Leaked", compromisedSince=since)


def update_actor(client, name, **patch):
    return ask(client, "updateActor", id=name, patch=patch)


def next_event(client):
    return head(client) + 1


def bodies(client, item_id, **options):
    return [note.body for note in client.notes(item_id, **options)]


def note_fields(client, item_id, selection):
    """Of every note on an item, at any level of trust."""
    field = f"notes(includeSuperseded: true) {{ nodes {{ {selection} }} }}"
    return of_item(client, item_id, field, trust="ANY")["nodes"]


def impact(client, name, since, **options):
    """The ids of the notes, of the affected items and of those downstream."""
    lists = ("notes", "affected", "downstream")
    selection = " ".join(f"{field} {{ nodes {{ id }} }}" for field in lists)
    found = ask(client, "impact", selection, actorId=name, sinceSeq=since, **options)
    return [[row["id"] for row in found[field]["nodes"]] for field in lists]
