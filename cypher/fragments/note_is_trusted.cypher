// Whether a note is trusted in itself. Its property `trusted` is also false while its item is
// withheld or deleted, and `shadowed` then says that the note is not at fault.
(this.trusted OR this.shadowed IS NOT NULL)
