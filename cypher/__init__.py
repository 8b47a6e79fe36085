"""Every query and migration, as `.cypher` files. `workseal.graph.queries` loads them."""
