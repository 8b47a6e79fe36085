// Whether an item in the right queue can be claimed now.
(this.available_from <= $now AND {{ matches(this) }})
