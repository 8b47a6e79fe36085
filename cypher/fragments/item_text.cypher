this {.id, .summary, .description, .metadata, .links}
