// Whether an item has one of the types of `test`, and one of its tags.
(test.types IS NULL OR toLower(this.type) IN [name IN test.types | toLower(name)])
AND (test.tags IS NULL OR any(tag IN this.tags WHERE tag IN test.tags))
