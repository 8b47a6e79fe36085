"""An estimate of what text costs a model. Tokenizers differ, so it is meant to err high."""

import math
import re

CHARACTERS_A_TOKEN = 3.5  # Of ASCII other than digits, which is the cheapest text.

# A tokenizer spends at most a token on a byte of UTF-8, and that is the estimate for a character
# beyond ASCII. These characters are common enough to cost at least one token less.
_FAMILIAR = re.compile(
    "[\u00a0-\u017f\u0400-\u045f\u0620-\u064a"  # Accented Latin, Cyrillic and Arabic letters.
    "\u2010-\u2027\u3000-\u30ff\u4e00-\u9fff\uac00-\ud7a3\uff00-\uffef"  # Punctuation and CJK.
    "\U0001f300-\U0001faff]+"  # Emoji.
)


def tokens_in(text: str) -> int:
    plain = text.encode("ascii", errors="ignore")
    cheap = len(plain.translate(None, delete=b"0123456789"))
    other_bytes = len(text.encode(errors="surrogatepass")) - cheap
    familiar = sum(map(len, _FAMILIAR.findall(text)))
    return math.ceil(cheap / CHARACTERS_A_TOKEN) + other_bytes - familiar
