"""Rewrites a tool's JSON Schema into the small part of that language which every model takes.

Gemini refuses a whole request for a `$ref`, an enum of numbers or an object with no properties.
"""

from workseal.client.wire import Json

JSON_OBJECT = "A JSON object."


def portable(schema: Json, definitions: Json | None = None) -> Json:
    """Return the schema with references written out, and with one plain type for each value."""
    definitions = schema.get("$defs", {}) if definitions is None else definitions
    if "$ref" in schema:
        return portable(definitions[schema["$ref"].rpartition("/")[2]], definitions)
    if "anyOf" in schema:
        # Only an optional value has a choice. Leaving it out says the same as null.
        [kind] = (each for each in schema["anyOf"] if each != {"type": "null"})
        return portable(kind, definitions)
    if schema["type"] == "object" and "properties" not in schema:
        return {"type": "string", "description": JSON_OBJECT}
    kept = ("type", "description", "enum", "minimum", "maximum", "required")
    plain = {key: schema[key] for key in kept if key in schema}
    if schema.get("default"):  # Models copy an empty default into their calls.
        plain["default"] = schema["default"]
    if "items" in schema:
        plain["items"] = portable(schema["items"], definitions)
    if "properties" in schema:
        properties = schema["properties"].items()
        plain["properties"] = {name: portable(each, definitions) for name, each in properties}
    return plain
