// Times leave as text, which Python parses many times faster than the driver builds its own type.
this {.seq, at: toString(this.at), .verdict, .trusted, .actor_id, .claimed_name, .reason,
      .verifier, .binding, .stale_key_seconds, .withdrawn_seq, .endorsed_by, .endorsed_seq}
