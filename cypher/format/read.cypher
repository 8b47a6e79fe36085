// The format of the stored data. Gives version, or no row for an empty database.
MATCH (f:Format {product: 'workseal'})
RETURN f.version AS version
