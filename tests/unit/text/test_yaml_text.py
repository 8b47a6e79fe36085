"""YAML from anyone is safe to read: bounded, inert, and refused with its line."""

import pytest

from workseal.refusals import Code, Refusal
from workseal.text.yaml_tree import MAX_FAULTS, Faults, parse_yaml, plain


def load(text):
    faults = Faults("plan.yaml")
    root = parse_yaml(text, 16 * 1024, faults)
    faults.require_none()
    return plain(root)


def obstacles(text):
    with pytest.raises(Refusal) as refusal:
        load(text)
    return refusal.value.obstacles


def test_values_are_those_of_json():
    text = "1: [2, 1.5, true, null, no, '3', 2030-01-02, !!str 4, _]"

    assert load(text) == {"1": [2, 1.5, True, None, "no", "3", "2030-01-02", "4", "_"]}


def test_a_mappings_own_keys_beat_merged_ones_and_the_first_merge_beats_the_second():
    text = "- &a {x: 1, y: 1}\n- &b {y: 2, z: 2}\n- {x: 3, <<: [*a, *b]}"

    assert load(text)[2] == {"x": 3, "y": 1, "z": 2}


def test_an_anchor_may_be_used_again():
    assert load("[&a 1, *a, &a 2, *a]") == [1, 1, 2, 2]


@pytest.mark.parametrize(
    ("second_line", "problem"),
    [
        ("b: !!python/name:builtins.len", "the tag '!!python/name:builtins.len' is not allowed"),
        ("b: !!map text", "the tag '!!map' is not allowed"),
        ("a: 2", "the key 'a' repeats the one on line 1"),
        ("[b]: 2", "a key must be text"),
        ("b: {<<: 2}", "<< can merge only a mapping"),
        ("b: *nowhere", "undefined alias"),
        ("b: \0", "U+0000"),
        ("b: \ud800", "U+D800"),
        (r'b: "\U00110000"', "not valid YAML"),
        ("---\nb: 2", "a second document"),
    ],
)
def test_a_fault_names_its_line(second_line, problem):
    (obstacle,) = obstacles(f"a: 1\n{second_line}")

    assert obstacle.code is Code.INVALID
    assert obstacle.message.startswith("plan.yaml, line 2: ")
    assert problem in obstacle.message


@pytest.mark.parametrize(
    "text",
    [
        "- &n0 x\n" + "".join(f"- &n{n + 1} [*n{n}, *n{n}]\n" for n in range(40)),
        "- &n0 {}\n" + "".join(f"- &n{n + 1} {{<<: [*n{n}, *n{n}]}}\n" for n in range(20)),
        f"[&long {'x' * 8000}{', *long' * 10}]",
        "&itself [*itself]",
        "[" * 5000,
        "#" * 20_000,
    ],
    ids=["doubling", "merging", "long-alias", "cycle", "nesting", "bytes"],
)
def test_a_text_that_blows_up_is_too_large(text):
    assert [obstacle.code for obstacle in obstacles(text)] == [Code.TOO_LARGE]


def test_a_flood_of_faults_is_cut_short():
    *listed, last = obstacles("a: 1\n" * 1000)

    assert len(listed) == MAX_FAULTS
    assert "has more than these" in last.message
