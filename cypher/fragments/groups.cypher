// Counts the shown items by the groupings $by. Gives keys and count, for at most $limit groups.
WITH this WHERE {{ shown(this) }}
UNWIND CASE WHEN 'TAG' IN $by AND size(this.tags) > 0 THEN this.tags ELSE [null] END AS tag
RETURN [grouping IN $by | CASE grouping
  WHEN 'TYPE' THEN this.type
  WHEN 'ROLE' THEN this.role
  WHEN 'OUTCOME' THEN this.outcome
  WHEN 'PRIORITY' THEN toString(this.priority)
  WHEN 'TAG' THEN tag
  WHEN 'PARENT' THEN {{ parent_id(this) }}
  WHEN 'CREATED_BY' THEN this.created_by
  WHEN 'CLAIMED_BY' THEN CASE WHEN {{ claim_is_live(this) }} THEN this.holder_id END
  WHEN 'MERGE_STATUS' THEN this.merge_status
END] AS keys, count(*) AS count LIMIT $limit
