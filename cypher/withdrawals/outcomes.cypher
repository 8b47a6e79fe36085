// How each of $keys, a workspace's name and the event of a withdrawal there, has gone so far.
// Gives key, the facts of that event and of what it restored, and the withdrawals under way.
UNWIND $keys AS key
MATCH (w:Workspace {name: key[0]}) USING INDEX SEEK w:Workspace(name)
MATCH (revocation:Event {workspace: key[0], seq: key[1]})
USING INDEX SEEK revocation:Event(workspace, seq)
RETURN key, revocation.facts AS facts, w.withdrawals AS under_way, COLLECT {
  MATCH (e:Event) USING INDEX SEEK e:Event(workspace, withdrawal_seq)
  WHERE e.workspace = key[0] AND e.withdrawal_seq = key[1]
  RETURN e.facts ORDER BY e.seq
} AS restorations
