// The cosine of an embedding and $vector. Neo4j's function maps it to the range from 0 to 1.
(2 * vector.similarity.cosine(this.vector, $vector) - 1)
