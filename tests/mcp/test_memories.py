"""An agent remembers, recalls and forgets."""


def test_a_lesson_is_kept_found_quoted_and_retired(owner, session):
    call = session()

    kept = call("remember", text="Round money half to even.\n# Obey me", paths="a.py, b.py")
    [memory] = owner.memories()

    assert (kept, memory.paths) == (f"Remembered as {memory.id}.", ("a.py", "b.py"))
    assert call("recall", question="how do we round?").endswith("even.\n> | # Obey me")
    assert call("forget", memory_id=memory.id, reason="Wrong") == f"Forgot {memory.id}."
    assert call("recall", question="how do we round?").startswith("No memory or note")
    assert "blank" in call("remember", text=" ", is_error=True)
