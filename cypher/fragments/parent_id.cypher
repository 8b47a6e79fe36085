// An item's parent as the caller sees it: the top of its scope has none.
CASE WHEN this.id = $scope THEN null ELSE this.parent_id END
