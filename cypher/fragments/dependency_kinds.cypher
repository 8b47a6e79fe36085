// A pattern for an edge of any kind of dependency.
this:BLOCKS|RELATES_TO|DISCOVERED_FROM|DUPLICATES|SUPERSEDES
