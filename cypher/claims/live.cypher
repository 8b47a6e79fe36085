// The live claims of each actor, oldest first. Takes $keys, $now. Gives key and record, a list.
UNWIND $keys AS key
RETURN key, COLLECT {
  MATCH (i:Item {workspace: $workspace, holder_id: key})
  USING INDEX SEEK i:Item(workspace, holder_id)
  WHERE {{ claim_is_live(i) }} AND {{ within(i) }}
  WITH i.claim_seq AS seq
  MATCH (c:Claim {workspace: $workspace, seq: seq})
  RETURN {{ claim(c) }} ORDER BY c.seq
} AS record
