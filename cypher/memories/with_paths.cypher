// The memories that a landing could make stale. Takes $workspace. Gives id, paths and learnt_on.
{{ memories(m) }} AND m.paths <> [] AND m.outdated_seq IS NULL AND m.forgotten_seq IS NULL
RETURN m.id AS id, m.paths AS paths, m.learnt_on AS learnt_on
