// What the open transactions are doing. `signs` change for as long as one is being used.
// Gives id, status, is_ours, is_planning and signs.
SHOW TRANSACTIONS
YIELD transactionId, status, metaData, currentQueryId, currentQueryStatus, pageHits, pageFaults
RETURN transactionId AS id, status, metaData.workseal IS NOT NULL AS is_ours,
  currentQueryStatus IN ['parsing', 'planning'] AS is_planning,
  [metaData.workseal, currentQueryId, pageHits, pageFaults] AS signs
