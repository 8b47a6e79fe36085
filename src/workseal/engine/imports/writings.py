"""Adds a file's notes, history, plans and memories."""

from collections import Counter

from workseal.engine.imports.run import Run
from workseal.engine.memory.memories import write_memory
from workseal.engine.prefetch import Load, want_all
from workseal.engine.work.notes import write_note
from workseal.engine.work.plans import adopt, stash
from workseal.records.kinds import PLANS
from workseal.rules.events import IMPORTED, ImportedKind
from workseal.rules.imports import new_items
from workseal.rules.imports.backlog import ImportedItem, ImportedNote
from workseal.rules.memory import memories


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
    state = run.change.state
    more = {"import_key": new_items.note_key(note), "created_at": note.created_at or state.now}
    await write_note(run.author_of(note), state.items[item_id], note.key, note.body, **more)
    run.report.notes += 1
    run.report.unchecked_notes += note.claimed_name is not None


def add_events(run: Run) -> None:
    """An item's history comes with it, and so not again with a later import."""
    for event in run.backlog.events:
        if event.item_id not in run.seen_before:
            kind = ImportedKind(IMPORTED + event.kind)
            run.author_of(event).log(kind, event.item_id, text=event.detail)
            run.change.state.used_ids.put(event.item_id, True)
            run.report.events += 1


async def add_plans(run: Run) -> None:
    state, plans = run.change.state, run.backlog.plans
    await state.load(want_all(PLANS, (plan.slug for plan in plans)))
    for plan in plans:
        if (stored := await state.find(PLANS, plan.slug)) is None:
            stashed = stash(run.change, plan.slug, plan.markdown)
            run.report.plans += 1
            if plan.adopted_by and run.exists(plan.adopted_by):
                adopt(run.change, stashed, plan.adopted_by)
        elif stored.markdown != plan.markdown:
            run.skip(plan.where, f"another plan already has the slug {plan.slug}")


async def add_memories(run: Run) -> None:
    """A memory that is here already stays, even if forgotten. `update` takes a change to one."""
    state, shelf = run.change.state, memories.shelf(run.under)
    await state.load(want_all(Load.VERSIONS, ((shelf, m.key) for m in run.backlog.memories)))
    for memory in run.backlog.memories:
        versions = state.notes.where(Load.VERSIONS, (shelf, memory.key))
        if any(each.body == memory.body or each.redacted for each in versions):
            continue
        if not all(each.import_key for each in versions):
            run.skip(memory.where, "a memory of this key was written here")
        elif versions and not run.update:
            run.skip(memory.where, "the memory has changed in the file, which --update applies")
        else:
            import_key = new_items.note_key(ImportedNote(memory.body, memory.key))
            await write_memory(
                run.change, run.under, memory.key, memory.body, import_key=import_key
            )
            run.report.memories += 1
