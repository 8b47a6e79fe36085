// The label and the properties of each index on nodes.
SHOW RANGE INDEXES YIELD entityType, labelsOrTypes, properties
WHERE entityType = 'NODE'
RETURN labelsOrTypes[0] AS label, properties
