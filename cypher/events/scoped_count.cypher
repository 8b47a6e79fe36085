// The counts for events/scoped.
WITH $scope AS owner
{{ tree_of(i) }}
MATCH (e:Event) USING INDEX SEEK e:Event(workspace, item_id, seq)
WHERE e.workspace = $workspace AND e.item_id = id AND e.seq > $low[0] AND {{ event_is_wanted(e) }}
WITH {{ shown(e) }} AS shown
RETURN {{ counts(shown) }}
