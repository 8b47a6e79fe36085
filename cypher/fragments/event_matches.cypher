({{ item_id_within(this) }} AND {{ event_is_wanted(this) }})
