this {.item_id, .revision, .content}
