"""Decides on a file's notes, history, plans and memories."""

from collections import Counter

from workseal.engine.change import Change
from workseal.engine.imports.actions import ImportEvent, ImportMemory, ImportNote, ImportPlan
from workseal.engine.imports.run import Run
from workseal.engine.large.chunks import in_chunks, paced
from workseal.engine.memory.marks import require_may_retire
from workseal.engine.prefetch import Load, want, want_all, want_each
from workseal.engine.work.notes import require_may_supersede
from workseal.records.kinds import PLANS
from workseal.rules.imports import new_items
from workseal.rules.imports.backlog import ImportedItem, ImportedNote
from workseal.rules.imports.reimports import Imported
from workseal.rules.memory import memories
from workseal.rules.workspaces import fingerprint


def add_note(run: Run, item_id: str, note: ImportedNote) -> None:
    run.actions.add(ImportNote(item_id, note, run.origin))
    run.report.notes += 1
    run.report.unchecked_notes += note.claimed_name is not None


def add_new_notes(run: Run, item: ImportedItem, before: Imported) -> None:
    """An item that was already here gains the new notes that name an author, and new comments."""
    had = Counter(before.note_keys)
    for note in item.notes:
        import_key = new_items.note_key(note)
        if not had[import_key] and note.key is None:
            import_key = new_items.redacted_key(note.claimed_name, note.created_at)
        if had[import_key]:
            had[import_key] -= 1
        elif note.key is None or note.claimed_name is not None:
            add_note(run, item.id, note)


async def replace_note(run: Run, reading: Change, item_id: str, note: ImportedNote) -> None:
    state = reading.state
    if note.key is not None and note.claimed_name is None:
        await state.load(want(Load.NOTE, (item_id, note.key)))
        if earlier := state.current_notes.get((item_id, note.key)):
            await require_may_supersede(reading, earlier, state.items[item_id])
    add_note(run, item_id, note)


async def add_events(run: Run) -> None:
    """An item's history comes with it, and so not again with a later import."""
    async for event in paced(run.file.events):
        if event.item_id not in run.used:
            run.actions.add(ImportEvent(event, run.origin))
            run.report.events += 1


async def add_plans(run: Run) -> None:
    taken: dict[str, str] = {}  # The fingerprint of each plan's text, by its slug.
    async for reading, places in in_chunks(run.change, range(len(run.file.plans))):
        plans = [run.file.plans[place] for place in places]
        await reading.state.load(want_all(PLANS, (plan.slug for plan in plans)))
        for plan in plans:
            if stored := await reading.state.find(PLANS, plan.slug):
                taken[plan.slug] = fingerprint(stored.markdown)
            if plan.slug not in taken:
                taken[plan.slug] = fingerprint(plan.markdown)
                adopter = plan.adopted_by if run.exists(plan.adopted_by or "") else None
                run.actions.add(ImportPlan(plan.slug, plan.markdown, adopter))
                run.report.plans += 1
            elif taken[plan.slug] != fingerprint(plan.markdown):
                run.skip(plan.where, f"another plan already has the slug {plan.slug}")


async def add_memories(run: Run) -> None:
    """A memory that is here already stays, even if forgotten. `update` takes a change to one."""
    shelf = memories.shelf(run.under)
    added: dict[str, set[str]] = {}  # The fingerprints of the texts, by key.
    async for reading, places in in_chunks(run.change, range(len(run.file.memories))):
        state, given = reading.state, [run.file.memories[place] for place in places]
        await state.load(want_each((Load.VERSIONS, Load.NOTE), [(shelf, m.key) for m in given]))
        for memory in given:
            versions = state.notes.where(Load.VERSIONS, (shelf, memory.key))
            is_repeated = fingerprint(memory.body) in added.get(memory.key, ())
            if is_repeated or any(each.body == memory.body or each.redacted for each in versions):
                continue
            if not all(each.import_key for each in versions):
                run.skip(memory.where, "a memory of this key was written here")
            elif (versions or memory.key in added) and not run.update:
                run.skip(memory.where, "the memory has changed in the file, which --update applies")
            else:
                if earlier := state.current_notes.get((shelf, memory.key)):
                    await require_may_retire(reading, earlier.id, "Superseding")
                added.setdefault(memory.key, set()).add(fingerprint(memory.body))
                run.actions.add(ImportMemory(run.under, memory.key, memory.body))
                run.report.memories += 1
