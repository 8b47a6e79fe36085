this {.id, .summary, .description, .metadata}
