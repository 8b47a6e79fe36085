"""Adds a backlog to the graph: items, then parents, then dependencies, then notes."""

from collections import Counter
from dataclasses import dataclass, field

import orjson

from workseal.graph.change import Change
from workseal.graph.facts import Fact, want_all
from workseal.resolvers.steps import dependencies
from workseal.resolvers.steps.items import create_item
from workseal.resolvers.steps.notes import write_note
from workseal.rules import cycles, imports
from workseal.rules.backlog import Backlog, ImportedItem, Skipped
from workseal.rules.callers import Caller
from workseal.rules.cycles import Wait
from workseal.rules.dependencies import DependencyKey, Link, differs
from workseal.rules.imports import Report
from workseal.rules.items import takes_no_child
from workseal.rules.refusals import require
from workseal.rules.trust import Verdict


@dataclass(slots=True)
class Importing:
    change: Change
    backlog: Backlog
    under: str | None
    _report: Report = field(default_factory=Report)
    _new: dict[str, ImportedItem] = field(default_factory=dict)
    # What has happened here to the items that the file names again.
    _notes_had: dict[str, list[str]] = field(default_factory=dict)
    _removed: set[DependencyKey] = field(default_factory=set)

    async def run(self) -> Report:
        await self._sort_out_items()
        await self._recall_history()
        parents = self._parents()
        now = self.change.graph.now
        for item in sorted(self._new.values(), key=lambda item: item.created_at or now):
            fields = imports.fields_of(item) | imports.past_of(item, now)
            placing = {"parent_id": parents[item.id]} if item.id in parents else {}
            create_item(self.change, item.id, fields | placing | {"origin": self.backlog.origin})
        self._report.items = len(self._new)
        await self._add_links([w for c, p in parents.items() for w in cycles.for_parent(p, c)])
        for item in self.backlog.items:
            if self.change.graph.items.get(item.id):
                await self._add_notes(item)
        return self._report

    def _skip(self, where: str, reason: str) -> None:
        self._report.skipped.append(Skipped(where, reason))

    async def _sort_out_items(self) -> None:
        graph, backlog = self.change.graph, self.backlog
        ids = [item.id for item in backlog.items]
        named = [end for edge in backlog.dependencies for end in (edge.from_id, edge.to_id)]
        named += [item.parent_id for item in backlog.items if item.parent_id]
        await graph.load(want_all(Fact.ITEM, ids + named) | want_all(Fact.USED_ID, ids))
        if self.under is not None:
            require(takes_no_child(await graph.item(self.under)))
        clashes = []
        for item in backlog.items:
            if stored := graph.items.get(item.id):
                self._report.unchanged += 1
                if not imports.is_same(stored, item, backlog.origin):
                    clashes.append(item.id)
            elif graph.used_ids.get(item.id):
                self._skip(item.where, f"{item.id} was deleted here, and ids are never reused")
            else:
                self._new[item.id] = item
        require(imports.ids_clash(clashes))

    async def _recall_history(self) -> None:
        graph = self.change.graph
        ids = {item.id for item in self.backlog.items if item.notes}
        ids |= {edge.to_id for edge in self.backlog.dependencies}
        await graph.flush()
        stored = [item_id for item_id in ids if graph.items.get(item_id)]
        for row in await graph.source.rows("imports/history", workspace=graph.name, ids=stored):
            self._notes_had[row["id"]] = row["import_keys"]
            removals = map(orjson.loads, row["removals"])
            self._removed |= {(edge["from"], edge["to"], edge["kind"]) for edge in removals}

    def _exists(self, item_id: str) -> bool:
        return item_id in self._new or self.change.graph.items.get(item_id) is not None

    def _parents(self) -> dict[str, str]:
        """Only new items are placed, so a ring of parents can lie only among them."""
        parents = {}
        for item in self._new.values():
            if item.parent_id and self._exists(item.parent_id):
                parents[item.id] = item.parent_id
            elif item.parent_id:
                self._skip(item.where, f"the parent of {item.id}, {item.parent_id}, is missing")
        children = list(parents)
        links = [cycles.for_parent(parent, child) for child, parent in parents.items()]
        for index, cycle in cycles.closing_links([], links).items():
            child = self._new[children[index]]
            del parents[child.id]
            self._skip(
                child.where, f"the parent of {child.id} would close a cycle: {cycle.message}"
            )
        return dict.fromkeys(self._new, self.under) | parents if self.under else parents

    async def _add_links(self, parent_waits: list[Wait]) -> None:
        graph = self.change.graph
        edges = [(edge.where, imports.link_of(edge)) for edge in self.backlog.dependencies]
        await graph.load(dependencies.facts_for([link for _, link in edges]))
        fresh: dict[DependencyKey, tuple[str, Link]] = {}
        for where, link in edges:
            same = fresh[link.key][1] if link.key in fresh else graph.dependencies.get(link.key)
            if reason := self._fault_in(link, same):
                self._skip(where, f"{link}: {reason}")
            elif same is None:
                fresh[link.key] = (where, link)

        waits = [dependencies.waits_of(link) for _, link in fresh.values()]
        every = parent_waits + [wait for some in waits for wait in some]
        known = parent_waits + await graph.stored_waits(every, set(self._new))
        closing = cycles.closing_links(known, waits)
        for index, (where, link) in enumerate(fresh.values()):
            if index in closing:
                self._skip(where, f"{link} would close a cycle: {closing[index].message}")
            else:
                dependencies.add_link(self.change, link)
                self._report.dependencies += 1

    def _fault_in(self, link: Link, same: Link | None) -> str | None:
        if missing := [end for end in (link.from_id, link.to_id) if not self._exists(end)]:
            return f"{missing[0]} is missing"
        if link.from_id == link.to_id:
            return "it points to itself"
        if same:
            return f"it exists with unblockAt {same.threshold}" if differs(same, link) else None
        return "it was removed here since" if link.key in self._removed else None

    async def _add_notes(self, item: ImportedItem) -> None:
        """An item that was already here gains new comments, and nothing else."""
        graph = self.change.graph
        had = Counter(self._notes_had.get(item.id, ()))
        for note in item.notes:
            import_key = imports.note_key(note)
            if had[import_key]:
                had[import_key] -= 1
                continue
            if item.id not in self._new and note.claimed_name is None:
                self._skip(item.where, f"{item.id} is already here, so its {note.key} was left out")
                continue
            author = self.change
            if note.claimed_name is not None:
                reason = f"named in {self.backlog.origin}, imported by {self.change.actor.id}"
                caller = Caller(Verdict.UNCHECKED, reason=reason, claimed_name=note.claimed_name)
                author = Change(graph, caller)
                self._report.unchecked_notes += 1
            more = {"import_key": import_key, "created_at": note.created_at or graph.now}
            await write_note(author, graph.items[item.id], note.key, note.body, **more)
            self._report.notes += 1
