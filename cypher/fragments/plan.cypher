this {.slug, .markdown, .adopted_by_id, attribution: {{ attribution(this) }}}
