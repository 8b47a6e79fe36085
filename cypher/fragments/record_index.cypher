// Indexes a field that the records of a declared kind are found or ordered by.
CREATE INDEX <name>_by_<field> IF NOT EXISTS FOR (x:<label>) ON (x.workspace, x.<field>)
