// The count for claims/all_live. Only verified actors hold claims, so none is withheld.
{{ held_items(i) }}
RETURN count(i) AS total, 0 AS withheld
