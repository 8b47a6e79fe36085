// Times leave as text, which Python parses many times faster than the driver builds its own type.
this {.seq, at: toString(this.at), .verdict, .trusted, .actor_id, .claimed_name, .reason,
      .verifier, .binding}
