// Records a finished migration. Takes $version. Never lowers what another replica recorded.
MERGE (f:Format {product: 'workseal'})
SET f.version = CASE WHEN f.version > $version THEN f.version ELSE $version END
