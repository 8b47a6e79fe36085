// Keeps the first of these items or notes, until their long texts come to $size characters.
WITH collect(this) AS records, collect(size(coalesce(this.body, this.description, ''))) AS sizes
WITH records, reduce(taken = [0, 0], size IN sizes |
  CASE WHEN taken[1] > $size THEN taken ELSE [taken[0] + 1, taken[1] + size] END)[0] AS count
UNWIND records[..count] AS this
