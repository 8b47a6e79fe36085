// One item with its extras, if it is shown. Takes $id. Gives record and extras.
MATCH (i:Item {workspace: $workspace, id: $id}) WHERE {{ within(i) }} AND {{ shown(i) }}
RETURN {{ item(i) }} AS record, {{ extras(i) }} AS extras
