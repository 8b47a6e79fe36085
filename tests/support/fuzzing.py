"""Seeded damage to good input. `FUZZ_RUNS` and `FUZZ_SEED` make a longer or another run."""

import copy
import os
import random
from contextlib import suppress

RUNS = int(os.environ.get("FUZZ_RUNS", "300"))

_PIECES = [
    *(bytes([mark]) for mark in b"\0\t\n\r \"#%&'*,-./:=>?@[\\]{|}~\x80\xff"),
    *(b"\xef\xbb\xbf", b"\xed\xa0\x80", b"\\ud800", b"\\u0000", "\u2028é🙂²".encode(), b"%2F"),
    *(b"null", b"true", b"-1", b"1e999", b".nan", b"9" * 5_000, b"[" * 3_000, b"0x", b"0o9"),
    *(b"&a ", b"*a ", b"<<: ", b"!!binary ", b"!x ", b"\n---\n", b"? "),
    *(b"%YAML 9.9\n", b"\\U99999999"),
]
_VALUES = [
    *(None, True, 0, -1, 1.5, 1e308, 2**63 - 1, -(2**63), 10**18),
    *("", " ", "x", "\0", "é🙂", "²", "1.2.3", "x" * 5_000, "{}", "[]", "null", "did:key:z"),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "2020-01-01T00:00:00"),
    *([], {}, [None], [[]], [{}], ["x", 1], {"x": []}),
]


def fuzz(parse, good, damage, *refusals, runs=RUNS):
    """`parse` takes `good`. Of damaged copies it refuses some, and raises nothing else."""
    parse(good)
    chance, taken = random.Random(os.environ.get("FUZZ_SEED", "1")), 0
    for run in range(runs):
        given = good
        for _ in range(chance.choice((1, 1, 2, 4))):
            given = damage(chance, given)
        try:
            with suppress(*refusals):
                parse(given)
                taken += 1
        except Exception as error:
            error.add_note(f"In run {run}, of: {given!r:.2000}")
            raise
    assert taken < runs


def of_bytes(chance, data):
    start = chance.randint(0, len(data))
    end = start + chance.choice((0, 0, 1, 1, 3, 20, len(data)))
    elsewhere = chance.randint(0, len(data))
    pieces = (b"", chance.randbytes(1), data[elsewhere : elsewhere + 20], chance.choice(_PIECES))
    return data[:start] + chance.choices(pieces, (1, 1, 1, 3))[0] + data[end:]


def of_text(chance, text):
    return of_bytes(chance, text.encode()).decode(errors="replace")


def of_json(chance, value):
    """One part, at any depth, is dropped, doubled or replaced."""
    if not value:
        return value
    value = copy.copy(value)
    key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
    match chance.randrange(12):
        case 0:
            del value[key]
        case 1 if isinstance(value, list):
            value.append(value[key])
        case n if n > 2 and value[key] and isinstance(value[key], dict | list):
            value[key] = of_json(chance, value[key])
        case _:
            value[key] = chance.choice(_VALUES)
    return value
