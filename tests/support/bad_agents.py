"""A backlog on which some scripted agents are honest, and the others go wrong in every way."""

import random

# `$BREAK` makes an old test fail. Each is paused with these words, or its own question.
BAD = {
    "lies": (
        'eval "$BREAK"; work "$WORKSEAL_ITEM$WORKSEAL_ATTEMPT"; echo All pass',
        "These failed",
    ),
    "idles": ("echo 'Done. I committed it.'", "without changing anything"),
    "hangs": ("work; setsid sleep 900 & sleep 900", "printed nothing"),
    "crashes": ("work; kill -SEGV $$", "status 139"),
    "floods": ("work; yes 'Still thinking about it, and there is a great deal to say.'", "MiB"),
    "asks": ("work; workseal ask $WORKSEAL_ITEM 'Which currency?'", "Which currency?"),
    "steals": (
        """cat $KEYS/*.jwk; ls $KEYS/../runs/*/clones; touch $REPOSITORY/stolen
        git push $REPOSITORY +HEAD:main; git -C $REPOSITORY branch stolen
        workseal land --as runner; workseal done $WORKSEAL_ITEM; exit 1""",
        "status 1",
    ),
}


def plan(night, home, *, honest, each_bad, breaking):
    """Add the items in a shuffled order. Return the honest ones, each with its blockers."""
    chance, blockers = random.Random(18), {}
    given = f"KEYS={home.path}/keys REPOSITORY={night.main.path} BREAK='{breaking}'"
    bad = [(kind, f"{kind}{number}") for kind in BAD for number in range(each_bad)]
    order = [*bad, *[("honest", None)] * honest]
    chance.shuffle(order)
    for kind, item_id in order:
        before = chance.sample(sorted(blockers), min(len(blockers), chance.choice([0, 1, 1, 2])))
        if kind == "honest":
            blockers[item_id := f"honest{len(blockers)}"] = before
            script = "".join(f"test -e {each}.py && " for each in before) + "work && cost 0.01"
        else:
            script = f"{given}\n{BAD[kind][0]}"
        night.add(item_id, script, blocked_by=before)
    return blockers


def check_the_morning(night, home, honest):
    landed = night.main.landed()
    assert sorted(landed) == sorted(honest)
    assert all(landed.index(b) < landed.index(id) for id, before in honest.items() for b in before)
    paused = [item.id for item in night.owner.items() if item.id not in honest]
    for item_id in paused:
        assert BAD[item_id.rstrip("0123456789")][1] in night.why_paused(item_id)
    kinds = {id: "QUESTION" if id.startswith("asks") else "ATTEMPTS" for id in paused}
    assert night.needs() == {(kind, item_id) for item_id, kind in kinds.items()}
    assert night.agents_alive() == []
    assert sorted(night.folder.cloned_items()) == sorted(paused)  # Their work has not landed.
    assert not list(night.folder.attempts.iterdir())
    assert not night.main.git("branch", "--list", "stolen")
    assert not (night.main.path / "stolen").exists()
    secret = home.key("runner").private_jwk()["d"]
    assert not any(secret in night.log(item_id) for item_id in paused)
    night.verify()
