// Whether an item in the right queue can be claimed now by a caller of $party.
(this.available_from <= $now
 AND (this.queue = 'WORK' OR $party IS NULL OR NOT $party IN this.barred)
 AND {{ matches(this) }})
