// The scope filter for a record that names its item by id, since it may outlive that item.
($scope IS NULL OR EXISTS {
  MATCH (about:Item {workspace: $workspace, id: this.item_id})-[:CHILD_OF*0..]->(top)
  USING INDEX SEEK about:Item(workspace, id)
  WHERE top.id = $scope
})
