"""Text that stays text in a spreadsheet."""

# A spreadsheet takes text that starts with one of these for a formula, even in quotes.
_FORMULA_STARTS = tuple("=+-@\uff1d\uff0b\uff0d\uff20")


def without_formula(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would otherwise run."""
    return f"'{text}" if text.lstrip().startswith(_FORMULA_STARTS) else text
