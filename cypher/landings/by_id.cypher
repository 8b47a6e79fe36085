// Landings by id, for a caller with no scope. Takes $keys. Gives key and record, null if withheld.
UNWIND $keys AS key
MATCH (l:Landing {workspace: $workspace, id: key}) USING INDEX SEEK l:Landing(workspace, id)
WHERE $scope IS NULL
RETURN key, CASE WHEN {{ shown(l) }} THEN {{ landing(l) }} END AS record
