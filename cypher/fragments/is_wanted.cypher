// Whether a hit is shown, and its group is not in $except.
shown AND NOT (CASE WHEN this:Note AND NOT $by_item THEN this.seq ELSE i.number END) IN $except
