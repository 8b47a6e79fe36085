// Rolls a transaction back, which frees its locks. Takes $id.
TERMINATE TRANSACTIONS $id
