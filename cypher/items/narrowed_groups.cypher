// The few items that a narrow filter names, counted in groups.
{{ narrowed_items(i) }}
{{ groups(i) }}
