// As write/save, for a batch that also has any of the everyday changes below. They are in the order
// of graph/write/saving.py. One statement serves every mix of them, so that Neo4j plans only one.
{{ if_unchanged(w) }}
{{ part actors/save }}
{{ part items/create }}
{{ part items/move }}
{{ part dependencies/create }}
{{ save_core(w) }}
{{ part notes/supersede }}
{{ part records/save:gate: }}
{{ part records/save:lease: }}
{{ part records/save:orchestration: }}
{{ part records/save:attempt: }}
{{ part attempts/briefed }}
{{ part parts/save }}
SET w += $left
RETURN w.seq AS seq
