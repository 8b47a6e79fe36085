// As the `attribution` fragment, but with whether the note is trusted in itself.
this {.seq, at: toString(this.at), .verdict, trusted: {{ note_is_trusted(this) }}, .actor_id, .claimed_name,
      .reason, .verifier, .binding, .stale_key_seconds, .withdrawn_seq, .endorsed_by, .endorsed_seq}
