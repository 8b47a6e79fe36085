this {.id, .item_id, .key, .is_blank, .party, attribution: {{ attribution(this) }}}
