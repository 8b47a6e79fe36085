// Every unfinished item, in one row, which the driver reads far faster than many. Gives items.
UNWIND ['QUEUE', 'WORK', 'REVIEW', 'BLOCKED'] AS role
MATCH (i:Item) USING INDEX SEEK i:Item(workspace, role, number)
WHERE i.workspace = $workspace AND i.role = role AND i.number > 0
RETURN collect({{ unfinished(i) }}) AS items
