// The scope filter for a memory. One for the whole workspace lies in no scope, and one for a subtree
// goes when that is deleted.
(CASE WHEN this.under IS NULL THEN $scope IS NULL ELSE EXISTS {
  MATCH (root:Item {workspace: $workspace, id: this.under}) USING INDEX SEEK root:Item(workspace, id)
  WHERE {{ within(root) }}
} END)
