// Makes the key of a declared kind unique within a workspace.
CREATE CONSTRAINT <name>_key IF NOT EXISTS FOR (x:<label>) REQUIRE (x.workspace, x.<field>) IS UNIQUE
