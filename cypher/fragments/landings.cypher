// Binds the landings that are in any of $states. A landing lies in no scope.
UNWIND CASE WHEN $scope IS NULL THEN $states ELSE [] END AS state
MATCH (this:Landing {workspace: $workspace, state: state})
USING INDEX SEEK this:Landing(workspace, state)
