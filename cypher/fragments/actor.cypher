this {.id, .name, .kind, .access, .max_concurrent_tasks, .seq}
