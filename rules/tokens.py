"""An estimate of what text costs a model."""

import math

CHARACTERS_A_TOKEN = 3.5


def tokens_in(text: str) -> int:
    return math.ceil(len(text) / CHARACTERS_A_TOKEN)
