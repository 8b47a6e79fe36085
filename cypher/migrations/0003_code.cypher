// Format 3: submissions, checks, review decisions, waivers, landings, and their commits and files.
CREATE INDEX commit_by_id IF NOT EXISTS FOR (c:Commit) ON (c.workspace, c.id);
CREATE INDEX file_by_path IF NOT EXISTS FOR (f:File) ON (f.workspace, f.path);

UNWIND [
  'Check', 'Commit', 'Endorsement', 'File', 'Landing', 'ReviewDecision', 'Submission', 'Waiver'
] AS name CALL db.createLabel(name);

UNWIND [
  'CHANGES', 'CHECKS', 'CONFLICTS_IN', 'ENDORSES', 'FOR', 'LANDED_IN', 'MERGED_AS', 'PINS',
  'REVIEWS', 'TESTED'
] AS name CALL db.createRelationshipType(name);

UNWIND [
  'approves', 'base', 'by_person', 'checks', 'commit', 'commits', 'concerned_seq', 'concerns',
  'conflict_files', 'contributors', 'definition', 'exit_status', 'failed_count', 'failed_tests',
  'file_count', 'files', 'flaky_tests', 'follows', 'included_seqs', 'inspected_seq',
  'inspected_under', 'is_ended', 'is_finish_trusted', 'is_landing_trusted', 'landed_seq',
  'landing_id', 'merge_commit', 'merge_commits', 'message', 'passed', 'path', 'repository',
  'rests_on', 'return_reason', 'returned_seq', 'sandboxed', 'skipped_count', 'sponsors', 'state',
  'submission_id', 'submission_ids', 'target', 'tip', 'total_tests', 'tree', 'why'
] AS name CALL db.createProperty(name);
