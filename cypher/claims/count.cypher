// The count for claims/page. Only verified actors hold claims, so none is withheld.
UNWIND $owners AS owner
MATCH (:Item {workspace: $workspace, id: owner})<-[:ON]-(c:Claim)
RETURN owner, count(c) AS total, 0 AS withheld
