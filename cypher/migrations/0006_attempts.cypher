// Format 6: attempts, what runners report of themselves, and an item's paths.
UNWIND ['Attempt', 'Runner'] AS name CALL db.createLabel(name);

UNWIND ['RAN'] AS name CALL db.createRelationshipType(name);

UNWIND [
  'agent_id', 'briefing_seq', 'cost_usd', 'ended_seq', 'excused_seq', 'input_tokens', 'is_counted',
  'is_excused', 'is_for_a_person', 'is_open', 'model_seq', 'output_tokens', 'paths',
  'person_reviews', 'report'
] AS name CALL db.createProperty(name);
