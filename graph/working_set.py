"""The part of a workspace that one transaction has in memory.

It loads whatever it is asked about and doesn't yet know. Naming facts ahead, as the writer does
for a whole batch, saves round trips and changes no answer.
"""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from operator import attrgetter

from workseal.graph.database import Row, Source
from workseal.graph.facts import LOAD, LOADS, Fact, Wanted, want, want_all
from workseal.graph.holds import Holds
from workseal.graph.records import Records
from workseal.refusals import Refusal, not_found
from workseal.rules.config.workflows import Workflow, note_keys, workflow_of
from workseal.rules.events import Event
from workseal.rules.trust.actors import Actor
from workseal.rules.work import readiness
from workseal.rules.work.dependencies import Dependency
from workseal.rules.work.items import Item
from workseal.rules.work.leases import Lease
from workseal.rules.work.notes import NoteHead
from workseal.rules.work.roles import Role, Trigger
from workseal.rules.work.situations import ActorFacts, ItemFacts
from workseal.rules.workspaces import Workspace

_AGE = attrgetter("number")
_OF_AN_ITEM = frozenset(
    (
        Fact.OUTGOING,
        Fact.SUBTREE,
        Fact.OPEN_CHILDREN,
        Fact.WORKERS_BELOW,
        Fact.INCOMING,
        Fact.TEXT,
        Fact.GATES_ON,
        Fact.ORCHESTRATION,
        Fact.TASK_STATE,
    )
)


class WorkingSet(Records):
    def __init__(self, source: Source, workspace: Workspace, now: datetime) -> None:
        super().__init__(workspace)
        self.source = source
        self.now = now
        self.holds = Holds(self.items)
        self._known: Wanted = set()
        self._new_ids: set[Hashable] = set()

    def add_item(self, item: Item) -> None:
        """The database knows nothing of a new item, so it need never be asked."""
        self.items.put(item.id, item)
        self.used_ids.put(item.id, True)
        self._new_ids.add(item.id)

    async def load(self, wanted: Wanted) -> None:
        if not wanted <= self._known:
            await self._fetch(self._take_unknown(wanted))

    async def load_with(self, wanted: Wanted, more: Row) -> Row:
        """Load these facts, and give the row of the commonest query, which is passed `more` too."""
        keys = self._take_unknown(wanted)
        named = {fact.value: keys.pop(fact) for fact in LOADS[LOAD] if fact in keys}
        [row] = await self.source.rows(LOAD, **named, **more)
        self.fill(row)
        await self._fetch(keys)
        return row

    def count_as_loaded(self, wanted: Wanted) -> None:
        """For facts that a query has brought unasked."""
        self._known.update(self._spelt_out(wanted))

    def _take_unknown(self, wanted: Wanted) -> dict[Fact, list[Hashable]]:
        keys: dict[Fact, list[Hashable]] = defaultdict(list)
        for fact, key in self._spelt_out(wanted - self._known):
            if (fact, key) not in self._known and not self._is_in_memory(fact, key):
                keys[fact].append(key)
                self._known.add((fact, key))
        return keys

    async def _fetch(self, keys: dict[Fact, list[Hashable]]) -> None:
        for name, facts in LOADS.items() if keys else ():
            if named := {fact.value: keys[fact] for fact in facts if fact in keys}:
                [row] = await self.source.rows(name, workspace=self.name, limit=0, **named)
                self.fill(row)

    def _spelt_out(self, wanted: Wanted) -> Iterator[tuple[Fact, Hashable]]:
        for fact, key in wanted:
            if fact is Fact.CHECKS:
                yield Fact.ITEM, key
                yield from ((Fact.NOTE, (key, name)) for name in note_keys(self.workspace.rules))
            else:
                yield fact, key

    def _is_in_memory(self, fact: Fact, key: Hashable) -> bool:
        if fact is Fact.ITEM:
            return isinstance(key, str) and self.items.get(key) is not None
        if fact is Fact.EARLY_OUTGOING:
            return key in self._new_ids or (Fact.OUTGOING, key) in self._known
        if isinstance(key, tuple):
            return not self._new_ids.isdisjoint(key if fact is Fact.BETWEEN else key[:1])
        return fact in _OF_AN_ITEM and key in self._new_ids

    async def item(self, item_id: str) -> Item:
        await self.load(want(Fact.ITEM, item_id))
        if (item := self.items.get(item_id)) is None:
            raise Refusal(not_found("item", item_id))
        return item

    async def actor(self, actor_id: str | None) -> Actor | None:
        await self.load(want(Fact.ACTOR, actor_id))
        return self.actors.get(actor_id) if actor_id else None

    def actor_called(self, id_or_name: str) -> Actor | None:
        """Among those loaded. A name that was freed and taken again is its latest holder's."""
        holders = self.actors.where("name", id_or_name)
        latest = max(holders, key=lambda a: (not a.why_ended(self.now), a.seq), default=None)
        return self.actors.get(id_or_name) or latest

    def ancestors(self, item: Item) -> list[Item]:
        """Nearest first."""
        line: dict[str, Item] = {}
        # Without the write lock, two moves can be seen half made, and then form a ring.
        while item.parent_id and item.parent_id not in line:
            if (parent := self.items.get(item.parent_id)) is None:
                break
            item = line[parent.id] = parent
        return list(line.values())

    def lies_within(self, item: Item, scope: str | None) -> bool:
        return scope is None or any(each.id == scope for each in (item, *self.ancestors(item)))

    async def descendants(self, root: Item) -> list[Item]:
        """Each comes after its parent."""
        if root.children:
            await self.load(want(Fact.SUBTREE, root.id))
        below = [root]
        for item in below:
            below += sorted(self.items.where("parent", item.id), key=_AGE)
        self._known |= want_all(Fact.SUBTREE, (item.id for item in below))
        return below[1:]

    async def dependents(self, item_id: str, which: Fact = Fact.OUTGOING) -> list[Dependency]:
        """The BLOCKS dependencies that lead away from an item: at least those of `which`."""
        await self.load(want(which, item_id))
        return [edge for edge in self.dependencies.where("source", item_id) if edge.blocks]

    async def history(self, item_id: str) -> list[Event]:
        """The events that wrote an item or its parts, or reviewed its notes, oldest first."""
        await self.load(want(Fact.HISTORY, item_id))
        return sorted(self.events.where("item", item_id), key=attrgetter("seq"))

    async def item_facts(self, item_id: str) -> ItemFacts:
        item = await self.item(item_id)
        workflow = self.workflow(item)
        claim = item.live_claim(self.now)
        keys = [(item.id, rule.key) for rule in workflow.notes]
        await self.load(want_all(Fact.NOTE, keys) | self.still_wanted(item, workflow))
        children = self.items.where("parent", item.id) if item.open_children else []
        children.sort(key=_AGE)  # The order of loading must not show in an answer.
        return ItemFacts(
            item=item,
            ancestors=partial(self.ancestors, item),
            hold=readiness.hold_on(item, self.holds.above(item)),
            open_children=tuple(child.id for child in children if child.keeps_parent_open),
            holder=self.actors.get(claim.actor_id) if claim else None,
            workflow=workflow,
            notes={key[1]: note for key in keys if (note := await self._note_in_force(key))},
            workers=frozenset(item.workers).union(self._workers_below(item, workflow)),
            gates=tuple(self.gates.where("item", item.id)),
            leases=tuple(await self._live_leases(workflow.exclusive)),
            now=self.now,
        )

    async def _note_in_force(self, slot: tuple[str, str]) -> NoteHead | None:
        """The newest note under a key, or while that has yet to begin, the newest that has."""
        newest = self.current_notes.get(slot)
        if newest is None or newest.has_begun(self.now):
            return newest
        await self.load(want(Fact.VERSIONS, slot))
        notes = self.notes.where("slot", slot)
        begun = (note for note in notes if note.attribution.trusted and note.has_begun(self.now))
        return max(begun, key=lambda note: note.attribution.seq, default=newest)

    def _workers_below(self, item: Item, workflow: Workflow) -> Iterator[str]:
        """Those that the database knows of, and those that this batch has added."""
        if not _asks_who_worked(item, workflow):
            return
        yield from self.workers_below.get(item.id) or ()
        below = self.items.where("parent", item.id)
        for each in below:
            below += self.items.where("parent", each.id)
            yield from each.workers
            # Completing an item that nobody has worked on is working on it.
            move = (
                None if each.workers or each.done_children else self.events.get(each.moved_seq or 0)
            )
            if mover := move and self.actors.get(move.attribution.actor_id or ""):
                yield mover.party

    async def _live_leases(self, resources: Iterable[str]) -> list[Lease]:
        """A lease lasts as long as its item's claim. One that format 1 stored may not say so."""
        leases = [lease for resource in resources for lease in self.leases.where("open", resource)]
        lapsed = (lease for lease in leases if not lease.is_live(self.now))
        await self.load(want_all(Fact.ITEM, (lease.item_id for lease in lapsed)))
        live = []
        for lease in sorted(leases, key=attrgetter("seq")):
            if lease.is_live(self.now):
                live.append(lease)
            elif (item := self.items.get(lease.item_id)) and (claim := item.live_claim(self.now)):
                live.append(replace(lease, expires_at=claim.expires_at or readiness.DUSK))
        return live

    def still_wanted(self, item: Item, workflow: Workflow) -> Wanted:
        """The facts for its gates that only the item itself can name."""
        claim = item.live_claim(self.now)
        return (
            want(Fact.ACTOR, claim and claim.actor_id)
            | want(Fact.OPEN_CHILDREN, item.id if item.open_children else None)
            | want(Fact.GATES_ON, item.id if item.gates else None)
            | want(Fact.WORKERS_BELOW, item.id if _asks_who_worked(item, workflow) else None)
            | want_all(Fact.LEASES, workflow.exclusive)
        )

    def workflow(self, item: Item) -> Workflow:
        return workflow_of(item, self.workspace.rules)

    async def claimant_facts(self, actor: Actor) -> ActorFacts:
        if actor.max_concurrent_tasks is None:
            return ActorFacts(actor)
        await self.load(want(Fact.HOLDINGS, actor.id))
        items = sorted(self.items.where("holder", actor.id), key=_AGE)
        held = {item.id: item for item in items if item.live_claim(self.now)}
        tasks = (
            item.id
            for item in held.values()
            if not any(above.id in held for above in self.ancestors(item))
        )
        return ActorFacts(actor, tasks=tuple(tasks))

    async def mover_facts(self, actor: Actor, item: Item, trigger: Trigger) -> ActorFacts:
        if trigger is Trigger.START:
            return await self.claimant_facts(actor)
        if trigger is not Trigger.CANCEL:
            return ActorFacts(actor)
        authors = {edge.attribution.actor_id for edge in await self.dependents(item.id)}
        if item.parent_id:
            authors.add(item.placed_by)
        return ActorFacts(actor, others_wait=bool(authors.difference(actor.acts_as)))


def _asks_who_worked(item: Item, workflow: Workflow) -> bool:
    """Whether any rule needs the workers below this item, which cost a walk to find."""
    if not item.children:
        return False
    is_judged = item.gates or item.role is Role.REVIEW or item.merge_status or workflow.needs_merge
    return bool(is_judged) or any(rule.independent for rule in workflow.notes)
