// Deletes a commit or a file that no record points to any more.
WITH DISTINCT this WHERE NOT EXISTS { (this)--() }
DELETE this
