this {
  .id, .name, .agent_role, .manager_id, .worker_mode, .steward_focus, .triggers, .playbook,
  .playbook_id, .provider, .model, .executable_path, .role_definition_ref, .tags, .channel_id,
  .session_status, .session_id, .session_seq, last_activity_at: toString(this.last_activity_at),
  attribution: {{ attribution(this) }}
}
