// Deletes some parts that a crash or a caller has left behind. Gives a row if it found any.
MATCH (p:Part) USING INDEX SEEK p:Part(saved_at)
WHERE p.saved_at < datetime() - duration('PT1H')
WITH p, p.workspace AS name
MATCH (w:Workspace {name: name})
WHERE NOT CASE p.of WHEN 'changed' THEN coalesce(w.is_exporting, false)
  ELSE w.large_change IS NOT NULL AND w.last_large_id = p.of END
WITH p LIMIT 50
DELETE p
WITH count(*) AS deleted WHERE deleted > 0
RETURN deleted
