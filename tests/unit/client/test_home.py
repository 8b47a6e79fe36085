"""Keys and the server's address, kept in WORKSEAL_HOME."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from workseal.client import Home, Key, SetupError


def test_a_key_is_private_and_found_again(tmp_path):
    key = Home(tmp_path / "new").ensure_key("builder")
    home = Home(tmp_path / "new")

    assert home.key("builder").did == key.did
    assert home.key_path("builder").stat().st_mode & 0o777 == 0o600


def rewritten(home, **members):
    """Makes a key, and changes its file. None takes a member out."""
    key, path = home.ensure_key("builder"), home.key_path("builder")
    changed = json.loads(path.read_text()) | members
    path.write_text(json.dumps({name: value for name, value in changed.items() if value}))
    return key


def test_a_key_file_carries_its_did(tmp_path):
    key = Home(tmp_path).ensure_key("builder")

    assert json.loads(Home(tmp_path).key_path("builder").read_text())["did"] == key.did
    assert "did" not in key.public_jwk()


def test_a_key_file_without_its_did_opens(tmp_path):
    key = rewritten(Home(tmp_path), did=None)

    assert Home(tmp_path).key("builder").did == key.did


def test_a_key_file_that_is_given_a_kid_signs_for_that_did(tmp_path):
    rewritten(Home(tmp_path), kid="did:web:shop.example#one")

    stored = Home(tmp_path).key("builder").private_jwk()

    assert stored["did"] == Key.from_jwk(stored).did == "did:web:shop.example"


@pytest.mark.parametrize(
    "did", [Key.generate().did, "did:web:shop.example", ["x"]], ids=["key", "web", "list"]
)
def test_a_key_file_with_anothers_did_is_reported_with_the_right_one(tmp_path, did):
    key = rewritten(Home(tmp_path), did=did)

    with pytest.raises(SetupError, match=rf"builder\.jwk .* not that of its key, .* {key.did}"):
        Home(tmp_path).ensure_key("builder")


def test_racing_to_make_a_key_gives_everyone_the_same_one(tmp_path):
    with ThreadPoolExecutor(8) as threads:
        dids = {key.did for key in threads.map(Home(tmp_path).ensure_key, ["builder"] * 8)}

    assert len(dids) == 1
    assert [path.name for path in (tmp_path / "keys").iterdir()] == ["builder.jwk"]


@pytest.mark.parametrize("name", ["", "../outside", "a/b", ".hidden", "a\n"])
def test_a_name_cannot_lead_out_of_the_folder(tmp_path, name):
    with pytest.raises(SetupError, match="can't name a key"):
        Home(tmp_path / "home").ensure_key(name)

    assert not list(tmp_path.iterdir())


def test_a_damaged_key_is_reported_and_not_replaced(tmp_path):
    home = Home(tmp_path)
    home.ensure_key("builder")
    home.key_path("builder").write_text("{")

    with pytest.raises(SetupError, match="damaged"):
        home.ensure_key("builder")

    assert home.key_path("builder").read_text() == "{"


def test_a_home_folder_that_cannot_be_found_is_reported(monkeypatch):
    monkeypatch.setenv("WORKSEAL_HOME", "~no-such-user/keys")

    with pytest.raises(SetupError, match="set WORKSEAL_HOME"):
        Home()


def test_the_environment_overrides_the_last_servers_address(tmp_path, monkeypatch):
    monkeypatch.setenv("WORKSEAL_HOME", str(tmp_path))
    monkeypatch.delenv("WORKSEAL_URL", raising=False)
    Home().save_url("http://127.0.0.1:1")
    Home().save_url("http://127.0.0.1:2")
    assert Home(tmp_path).url() == "http://127.0.0.1:2"

    monkeypatch.setenv("WORKSEAL_URL", "https://example.com")
    assert Home().url() == "https://example.com"
