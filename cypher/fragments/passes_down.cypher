// Whether to read ahead along an edge of the cycle check. Only the hierarchy's have a `child`.
CASE WHEN this.child IS NULL THEN $far ELSE startNode(this):Entry END
