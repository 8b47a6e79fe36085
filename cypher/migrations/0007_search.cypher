// Format 7: more ways to find an item or a note, and embeddings.
// The steps in graph/backfills.py then index the stored text again.
CREATE CONSTRAINT embedding_key IF NOT EXISTS FOR (e:Embedding) REQUIRE (e.realm, e.kind, e.id) IS UNIQUE;
// It names no number of dimensions, so that it serves any model.
CREATE VECTOR INDEX meaning IF NOT EXISTS FOR (e:Embedding) ON e.vector
OPTIONS {indexConfig: {`vector.similarity_function`: 'cosine'}};

UNWIND ['wording'] AS name CALL db.createProperty(name);
