"""A file's notes, history and plans."""

from collections import Counter

from workseal.graph.facts import Fact, want_all
from workseal.resolvers.steps import stashes
from workseal.resolvers.steps.importing.run import Run
from workseal.resolvers.steps.notes import write_note
from workseal.rules import imports
from workseal.rules.backlog import ImportedItem


async def add_notes(run: Run, item: ImportedItem) -> None:
    """An item that was already here gains new comments, and nothing else."""
    graph = run.change.graph
    had = Counter(run.notes_had.get(item.id, ()))
    for note in item.notes:
        import_key = imports.note_key(note)
        if had[import_key]:
            had[import_key] -= 1
        elif item.id not in run.new and note.claimed_name is None:
            run.skip(item.where, f"{item.id} is already here, so its {note.key} was left out")
        else:
            more = {"import_key": import_key, "created_at": note.created_at or graph.now}
            await write_note(run.author_of(note), graph.items[item.id], note.key, note.body, **more)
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
