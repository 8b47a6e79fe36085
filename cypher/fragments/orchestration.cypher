this {
  .item_id, .assigned_agent_id, .branch, .worktree, .session_id, .merge_status, .is_merge_waived,
  .merge_failure_reason, .last_test_result, .test_run_count, started_at: toString(this.started_at),
  completed_at: toString(this.completed_at), merged_at: toString(this.merged_at)
}
