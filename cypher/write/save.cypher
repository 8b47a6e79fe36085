// What nearly every batch changes, as a whole transaction in one round trip.
// Takes $found, $left, $unseen and lists of rows. Gives a row if it wrote.
{{ if_unchanged(w) }}
{{ save_core(w) }}
SET w += $left
RETURN w.seq AS seq
