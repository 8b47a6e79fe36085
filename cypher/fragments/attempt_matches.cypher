// Whether an attempt is in scope, and fits $is_open, $runner_id and $since. Each may be null.
(($is_open IS NULL OR this.is_open = $is_open)
  AND ($runner_id IS NULL OR this.actor_id = $runner_id)
  AND ($since IS NULL OR this.until >= datetime($since))
  AND {{ item_id_within(this) }})
