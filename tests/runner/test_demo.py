"""`workseal demo`, where there is no sandbox and the user's git would refuse every commit."""

import shutil
from pathlib import Path

from support.repositories import Folder


def test_it_stops_the_bad_work_and_lands_the_rest(
    workseal, connect, operator_key, graph_state, tmp_path, monkeypatch
):
    which = shutil.which
    monkeypatch.setattr(shutil, "which", lambda name: None if name == "bwrap" else which(name))
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".gitconfig").write_text("[commit]\ngpgsign = true\n[gpg]\nprogram = false\n")
    real_work = graph_state()  # WORKSEAL_WORKSPACE names it.

    done = workseal("demo", "--json")

    assert graph_state() == real_work
    main = Folder(Path(done.json["folder"]))
    owner = connect(key=operator_key, workspace=done.json["workspace"])
    landed = main.landed()
    assert sorted(landed) == ["authors", "bargains", "cart", "receipt"]
    assert landed.index("cart") < landed.index("receipt")
    assert "test_empty_order_is_free" in main.git("show", "main:tests/test_postage.py")
    first, second = (each for each in landed if each in ("authors", "bargains"))
    returns = {
        item.id: [each.return_reason for each in found if each.return_reason]
        for item in owner.items()
        if (found := owner.item_submissions(item.id))
    }
    assert returns == {
        **{name: [] for name in (first, "cart", "receipt", "postage")},
        second: ["FAILED_ON_TARGET"],
        "discount": ["CHECKS_FAILED"] * 2,
    }
    assert [owner.item(name).outcome for name in ("browsing", "checkout")] == ["DONE", None]
    needs = [(need.kind, need.item_id) for need in owner.needs()]
    assert needs == [("QUESTION", "tax"), ("APPROVAL", "postage"), ("ATTEMPTS", "discount")]

    told = [line.split()[:2] for line in done.err.splitlines() if line.strip()]
    stopped = sorted(words[0] for words in told if words[1:] == ["STOPPED"])
    assert stopped == sorted([second, "discount", "discount", "postage"])
    assert [words[0] for words in told if words[1:] == ["LANDED"]] == landed
    assert "There is no sandbox here" in done.err
    assert "cart  > | Add up a cart" in done.err  # From `trace`.
    assert "main has 4 commits since the first landing" in done.err
