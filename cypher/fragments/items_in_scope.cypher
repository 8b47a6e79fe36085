// The items in the caller's scope, as a list: a subquery inside a walk would cost it its pruning.
COLLECT { MATCH (:Item {workspace: $workspace, id: $scope})<-[:CHILD_OF*0..]-(this) RETURN DISTINCT this }
