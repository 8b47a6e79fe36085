// For each of the newest 100 items other than $id, those of these terms that it holds. That shows
// which words are common in the backlog.
CALL () {
  MATCH (i:Item) USING INDEX SEEK i:Item(workspace, created_at, number)
  WHERE i.workspace = $workspace AND i.created_at <= datetime($now) AND i.number > 0
  RETURN i ORDER BY i.workspace DESC, i.created_at DESC, i.number DESC LIMIT 100
}
WITH this, i WHERE i.id <> $id AND {{ shown(i) }} AND {{ within(i) }}
WITH this, ' ' + coalesce(i.stems, '') + ' ' AS stems
RETURN collect([term IN this WHERE stems CONTAINS ' ' + term + ' ']) AS held_by_items
