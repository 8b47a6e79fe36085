// The trust filter. Every read of an item, a dependency or an event goes through it.
(this.trusted OR $trust = 'ANY')
