// Shows that this transaction's server is alive. Takes $beat, a number that rises.
CALL tx.setMetaData({workseal: $beat})
