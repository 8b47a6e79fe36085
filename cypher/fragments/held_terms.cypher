// Those of $terms that are among a record's stems.
head([stems IN [' ' + this.stems + ' '] | [term IN $terms WHERE stems CONTAINS ' ' + term + ' ']])
