"""Keys and the server's address, kept in WORKSEAL_HOME."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from workseal.client import Home, SetupError


def test_a_key_is_private_and_found_again(tmp_path):
    key = Home(tmp_path / "new").ensure_key("builder")
    home = Home(tmp_path / "new")

    assert home.key("builder").did == key.did
    assert home.key_path("builder").stat().st_mode & 0o777 == 0o600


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
