// Whether a queued item is one that the caller asks for, and can be claimed at `now`.
// With $filtered, a withheld item passes too.
({{ shown(this) }} OR $filtered) AND this.available_from <= now AND {{ matches(this) }}
