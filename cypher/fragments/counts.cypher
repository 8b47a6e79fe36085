// The two counts of a list, from a column that says whether each row is shown.
count(CASE WHEN this THEN 1 END) AS total, count(CASE WHEN NOT this THEN 1 END) AS withheld
