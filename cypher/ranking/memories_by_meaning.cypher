// The hits of ranking/by_meaning among the memories alone. They are too few to fill the index's
// answer, so each is compared.
{{ memories(m) }}
{{ embedding(m) }}
{{ best_by_meaning(hit) }}
RETURN {{ candidate(hit) }}
