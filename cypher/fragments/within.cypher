// The scope filter: whether an item lies in the caller's subtree, if it is confined to one.
($scope IS NULL OR EXISTS { (this)-[:CHILD_OF*0..]->(top) WHERE top.id = $scope })
