"""An item's way through the runner: its clone, its briefing, its review and its retries."""

import json

from support.repositories import BROKEN, workflow

BREAK = f"printf %s '{BROKEN}' >calc.py"


def test_agents_that_know_nothing_of_workseal_drain_a_backlog_in_order(night):
    night.configure()
    night.add("first")
    night.add("second", "test -e first.py && work && cost 0.25", blocked_by=["first"])

    ran = night.run()

    assert night.main.landed() == ["first", "second"]
    assert "Landed 2 items: first, second." in ran.out
    assert "Nothing needs you." in ran.out
    assert "$0.25" in ran.out.splitlines()[-1]
    [work], [review] = night.attempts("second"), night.attempts("second", "REVIEWER")
    assert (work.outcome, work.cost_usd, work.input_tokens) == ("SUBMITTED", 0.25, 900)
    submission = night.owner.item_code("second").submission
    assert (review.outcome, review.commit) == ("APPROVED", submission.commit)
    assert submission.attribution.actor_name == work.agent_name
    assert night.main.git("log", "-1", "--format=%an %s", submission.commit) == (
        f"{work.agent_name} Do second"
    )
    assert "> | Do second" in night.owner.attempt_briefing(work.id)
    assert not night.folder.cloned_items()
    assert not night.main.git("for-each-ref", "refs/workseal/work")
    assert {agent.session_status for agent in night.owner.agents()} == {"TERMINATED"}
    night.verify()


def test_an_agent_acts_as_a_delegate_that_ends_with_its_attempt(night):
    night.add(
        "cart",
        """workseal whoami --json; workseal agent list --status running
        echo "$WORKSEAL_ROLE on $(git branch --show-current)"; work; git add -A; git commit -qm Cart
        workseal submit cart""",
    )

    night.run()

    [attempt] = night.attempts("cart")
    delegate = night.owner.actor(night.owner.item_code("cart").submission.attribution.actor_id)
    assert (delegate.acts_for_id, delegate.access) == (attempt.agent_id, "WORK")
    assert delegate.expires_at < attempt.ended_at
    assert f"{attempt.agent_name} (ephemeral worker, running" in night.log("cart")
    assert f"worker on {attempt.branch}" in night.log("cart")
    assert night.state("cart") == "DONE"


def test_a_retry_is_on_the_same_branch_and_is_told_why(night):
    night.configure()
    work = f"""case $WORKSEAL_ATTEMPT in
        1) work; {BREAK}; echo "All tests pass." ;;
        2) told test_add; git checkout main calc.py ;;
        3) told "Name it better."; work better ;;
    esac"""
    night.add(
        "cart", work, 'test -e better.py && approve || decide request-changes "Name it better."'
    )

    night.run()

    assert night.outcomes("cart") == ["SUBMITTED"] * 3
    assert night.outcomes("cart", "REVIEWER") == ["CHANGES_REQUESTED", "APPROVED"]
    assert {"cart.py", "better.py"} <= set(night.main.git("ls-files").split())
    assert len({attempt.branch for attempt in night.attempts("cart")}) == 1


def test_work_that_conflicts_is_told_to_merge_and_must_resolve_it(night):
    night.add("one", "echo 'A = 1' >shared.py")
    night.add(
        "two",
        """case $WORKSEAL_ATTEMPT in
            1) echo 'B = 2' >shared.py
               until workseal show one | grep -q done; do sleep 0.3; done ;;
            2) told "git merge main"; git merge main || true ;;
            3) told "left a conflict"; printf 'A = 1\\nB = 2\\n' >shared.py ;;
        esac""",
    )

    night.run()

    assert night.outcomes("two") == ["SUBMITTED", "NO_RESULT", "SUBMITTED"]
    assert night.main.git("show", "main:shared.py") == "A = 1\nB = 2"


def test_a_reviewer_that_ends_without_deciding_has_not_approved(night):
    night.configure()
    night.add("cart", review="echo 'APPROVED. Ship it.'")

    night.run(attempts=2)

    assert night.outcomes("cart") == ["SUBMITTED"]
    assert night.outcomes("cart", "REVIEWER") == ["NO_RESULT"] * 2
    assert (night.state("cart"), night.main.landed()) == ("BLOCKED", [])
    assert "Paused after 2 reviews" in night.why_paused("cart")

    night.script("cart", review="approve")
    night.owner.advance("cart", "RESUME")
    night.run()
    assert night.main.landed() == ["cart"]


def test_each_approval_comes_from_another_reviewer(night):
    night.configure(reviews=2)
    night.add("cart")

    night.run()

    assert len({each.agent_id for each in night.attempts("cart", "REVIEWER")}) == 2
    assert night.state("cart") == "DONE"


def test_with_a_person_as_reviewer_it_waits_and_lands_once_they_approve(night):
    night.configure()
    night.add("cart")

    ran = night.run(reviewer="person")

    assert night.needs() == {("APPROVAL", "cart")}
    commit = night.owner.item_code("cart").submission.commit
    assert f"--commit {commit}" in ran.out
    assert night.folder.cloned_items() == ["cart"]
    night.owner.review_item("cart", "APPROVE", "Good.", commit=commit)
    night.run()
    assert (night.state("cart"), night.needs()) == ("DONE", set())


def test_a_question_pauses_the_item_and_the_answer_reaches_the_next_attempt(night, tmp_path):
    night.add(
        "cart",
        """if [ -e draft.py ]; then told "In cents."; work
        else work draft; workseal ask cart 'Dollars or cents? $(touch hacked)'; fi""",
    )
    told = tmp_path / "told"

    night.run(attempts=1, notify=["sh", "-c", f'echo "$0" >>{told}'])

    assert (night.outcomes("cart"), night.needs()) == (["ASKED"], {("QUESTION", "cart")})
    [message] = told.read_text().splitlines()
    assert "Dollars or cents? $(touch hacked)" in message
    night.owner.answer("cart", "In cents.")
    night.run()
    assert night.outcomes("cart") == ["ASKED", "SUBMITTED"]
    assert told.read_text().count("\n") == 1
    assert night.main.git("ls-files", "draft.py", "cart.py", "hacked") == "cart.py\ndraft.py"


def test_an_item_that_owes_notes_before_its_start_is_given_out_to_write_them(night):
    config = json.loads(workflow(reviews=0))
    notes = [
        {"key": key, "role": role, "required": True}
        for key, role in (("plan", "queue"), ("proof", "work"))
    ]
    config["work_item_schemas"]["default"]["notes"] = notes
    night.owner.configure(json.dumps(config))
    night.add(
        "cart",
        """case $WORKSEAL_ATTEMPT in
            1) told "Write the note"; workseal note cart --key plan "One file." ;;
            2) told "One file."; work ;;
            3) told "could not be submitted"; workseal note cart --key proof "It ran." ;;
        esac""",
    )

    night.run()

    assert night.outcomes("cart") == ["PLANNED", "NO_RESULT", "SUBMITTED"]
    assert night.state("cart") == "DONE"


def test_an_item_that_needs_no_code_is_finished_by_its_agent(night):
    night.add("survey", "workseal note survey 'Use SQLite.'; workseal done survey", type="research")

    night.run()

    assert (night.outcomes("survey"), night.state("survey")) == (["COMPLETED"], "DONE")
    assert not night.folder.cloned_items()


def test_work_with_no_commit_gets_the_review_that_it_owes_and_no_more(night):
    config = json.loads(workflow())
    verdict = {"key": "verdict", "role": "review", "required": True, "approval": True}
    config["work_item_schemas"]["essay"] = {"notes": [verdict]}
    night.owner.configure(json.dumps(config))
    night.script(None, "workseal submit $WORKSEAL_ITEM --no-commit")
    night.add("plain", type="research")
    night.add("essay", review="workseal note essay --key verdict Sound.", type="essay")

    night.run()

    assert (night.state("plain"), night.outcomes("plain", "REVIEWER")) == ("DONE", [])
    assert night.outcomes("essay", "REVIEWER") == ["APPROVED"]
    assert night.needs() == {("APPROVAL", "essay")}


def test_work_that_is_handed_off_is_kept_but_not_submitted(night):
    night.add(
        "cart", "is_first && work half && workseal handoff cart 'Half.' || { told Half.; work; }"
    )

    night.run()

    assert night.outcomes("cart") == ["NO_RESULT", "SUBMITTED"]
    assert night.main.git("ls-files", "half.py", "cart.py") == "cart.py\nhalf.py"


def test_setup_runs_once_in_a_clone_with_no_key_and_what_it_makes_is_not_committed(night):
    night.add("cart", "cat built; is_first && exit 1; work")

    night.run(setup='echo "set up with [${WORKSEAL_HOME:-}]" >>built')

    assert night.log("cart").count("set up with []") == 2  # Printed by each attempt.
    assert night.main.git("ls-files", "built", "cart.py") == "cart.py"


def test_a_workers_profile_decides_its_model_playbook_and_home(night):
    night.workseal(
        *("agent", "register", "ada", "--as", "operator", "--mode", "persistent"),
        *("--model", "big", "--playbook", "Prefer small functions."),
    )
    night.script(
        None,
        'told "Prefer small functions."; echo $WORKSEAL_MODEL >>~/seen; cp ~/seen "$WORKSEAL_ITEM"',
    )
    night.add("one")
    night.add("two", blocked_by=["one"])

    night.run(workers=["ada"])

    assert night.main.git("show", "main:two") == "big\nbig"
    assert {(a.agent_name, a.model) for a in night.attempts()} == {("ada", "big")}


def test_other_settings_register_other_workers_and_the_same_ones_do_not(night):
    night.run(workers=1)
    night.run()
    before = {agent.name for agent in night.owner.agents()}
    says = 'echo "$WORKSEAL_MODEL $(ls ~ | grep -x kept)" >"$WORKSEAL_ITEM"'
    night.script(None, f'told "Be brief."; {says}; touch ~/kept')
    night.add("one")
    night.add("two")

    night.run(model="small", playbook="Be brief.")

    assert sorted(name.split("-")[0] for name in before) == ["reviewer", "steward", "worker"]
    [new] = [agent for agent in night.owner.agents() if agent.name not in before]
    assert (new.provider, new.model, new.playbook) == ("command", "small", "Be brief.")
    assert night.main.git("show", "main:one", "main:two").split() == ["small", "small"]


def test_under_leaves_other_items_alone(night):
    night.add("epic")
    night.add("inside", parent_id="epic")
    night.add("outside")

    night.run("--under", "epic")

    assert (night.main.landed(), night.attempts("outside")) == (["inside"], [])


def test_logs_prints_an_items_or_an_attempts_output_as_text(night):
    night.add(
        "Cart.1", "printf 'try %s \\033[2J\\n' $WORKSEAL_ATTEMPT; is_first && exit 1; work cart"
    )
    night.run()
    first, second = night.attempts("Cart.1")

    whole = night.workseal("run", "logs", "Cart.1").out

    assert whole.splitlines() == [
        f"Attempt {first.id}",
        "> | try 1 \\x1b[2J",
        f"Attempt {second.id}",
        "> | try 2 \\x1b[2J",
    ]
    assert "try 1" not in night.workseal("run", "logs", second.id).out
    assert "no log for ../x" in night.workseal("run", "logs", "../x", status=1).err
