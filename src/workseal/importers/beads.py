"""A Beads file as a backlog.

`beads_records` finds its issues, `beads_items` and `beads_edges` read each of them, and
`beads_links` joins them up.
"""

from workseal.importers import beads_edges, beads_items, beads_links, beads_records
from workseal.importers.checks import check_item, is_id
from workseal.importers.files import File
from workseal.importers.reading import Omissions
from workseal.importers.versions import Ids
from workseal.rules.imports.backlog import Backlog, ImportedItem


def read(file: File, omissions: Omissions) -> Backlog:
    items: list[ImportedItem] = []
    edges: list[beads_edges.Edge] = []
    deleted: list[str] = []
    ids = Ids(omissions)
    for written, record in beads_records.latest_versions(file.data, omissions):
        if record.word("status") == "tombstone":
            omissions.skip(record.where, "deleted in Beads (a tombstone)")
            deleted += filter(is_id, [written])
            continue
        with omissions.if_bad():
            item_id = ids.take(written, record)
            # Edges first: whatever has not been read when the item is made becomes its metadata.
            own_edges = beads_edges.read(item_id, written, record, omissions)
            items.append(check_item(beads_items.read(item_id, record, own_edges, omissions)))
            edges += own_edges
    placed, dependencies = beads_links.link(items, edges, omissions)
    return Backlog(
        "beads",
        tuple(placed),
        tuple(omissions.with_renamed_blockers(dependencies)),
        deleted_ids=tuple(deleted),
    )
