// What an item has in common with all the others in its lane (rules/work/lanes.py).
this {.type, .tags, .traits, .done_children}
