// Up to 50 of the shown items that block any in this list.
COLLECT {
  UNWIND this AS blocked
  MATCH (blocked)<-[edge:BLOCKS]-(blocker)
  WHERE {{ shown(edge) }} AND {{ shown(blocker) }} AND {{ within(blocker) }}
  RETURN DISTINCT blocker LIMIT 50
}
