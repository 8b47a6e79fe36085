// Sets the properties in `row`, whose times come as text and are stored as temporal values.
SET this += row.plain
FOREACH (name IN keys(row.times) | SET this[name] = datetime(row.times[name]))
