this {.id, .description, .metadata}
