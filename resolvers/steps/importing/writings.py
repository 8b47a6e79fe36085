"""A file's notes, history and plans."""

from collections import Counter

from workseal.graph.facts import Fact, want_all
from workseal.resolvers.steps import stashes
from workseal.resolvers.steps.importing.run import Run
from workseal.resolvers.steps.notes import write_note
from workseal.rules.imports import new_items
from workseal.rules.imports.backlog import ImportedItem, ImportedNote


async def add_notes(run: Run, item: ImportedItem) -> None:
    """An item that was already here gains the new notes that name an author, and new comments."""
    is_new = item.id in run.new
    had = Counter(() if is_new else run.before[item.id].note_keys)
    for note in item.notes:
        import_key = new_items.note_key(note)
        if not had[import_key] and note.key is None:
            import_key = new_items.redacted_key(note.claimed_name, note.created_at)
        if had[import_key]:
            had[import_key] -= 1
        elif is_new or note.key is None or note.claimed_name is not None:
            await add_note(run, item.id, note)


async def add_note(run: Run, item_id: str, note: ImportedNote) -> None:
    graph = run.change.graph
    more = {"import_key": new_items.note_key(note), "created_at": note.created_at or graph.now}
    await write_note(run.author_of(note), graph.items[item_id], note.key, note.body, **more)
    run.report.notes += 1
    run.report.unchecked_notes += note.claimed_name is not None


def add_events(run: Run) -> None:
    """An item's history comes with it, and so not again with a later import."""
    for event in run.backlog.events:
        if event.item_id not in run.seen_before:
            run.author_of(event).log(f"imported.{event.kind}", event.item_id, text=event.detail)
            run.change.graph.used_ids.put(event.item_id, True)
            run.report.events += 1


async def add_plans(run: Run) -> None:
    graph, plans = run.change.graph, run.backlog.plans
    await graph.load(want_all(Fact.PLAN, (plan.slug for plan in plans)))
    for plan in plans:
        if (stored := graph.plans.get(plan.slug)) is None:
            stashes.stash(run.change, plan.slug, plan.markdown)
            run.report.plans += 1
            if plan.adopted_by and run.exists(plan.adopted_by):
                stashes.adopt(run.change, plan.slug, plan.adopted_by)
        elif stored.markdown != plan.markdown:
            run.skip(plan.where, f"another plan already has the slug {plan.slug}")
