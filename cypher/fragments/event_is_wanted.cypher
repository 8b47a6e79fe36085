($actor_id IS NULL OR this.actor_id = $actor_id)
AND ($kinds IS NULL OR this.kind IN $kinds)
AND ($since IS NULL OR this.at >= $since)
