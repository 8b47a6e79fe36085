// How many items each reaches. Run twice, the second time with $everything, it gives the number
// withheld as the difference: those that are hidden, and those behind them.
UNWIND $owners AS owner
{{ reached_items(i) }}
RETURN owner, count(i) AS total, 0 AS withheld
