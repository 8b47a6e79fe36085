// The ids of the pinned memories that no other has replaced. Takes $workspace.
{{ memories(m) }} AND m.pinned_seq IS NOT NULL AND m.trusted AND m.forgotten_seq IS NULL
  AND m.superseded_by_id IS NULL AND NOT m.is_blank
RETURN m.id AS id ORDER BY m.seq
