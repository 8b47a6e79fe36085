"""Loading the real embedding model from a folder, and what `doctor` says of each set-up."""

import shutil

import pytest
from huggingface_hub import hf_hub_download

from workseal.server import checkup
from workseal.text import meaning


@pytest.fixture
def said(monkeypatch, tmp_path):
    def check(model):
        monkeypatch.setenv("WORKSEAL_EMBEDDING_MODEL", str(model))
        return dict(checkup.checks(tmp_path))["model"]()

    return check


def test_a_folder_gives_the_same_model_as_the_hub(tmp_path, said):
    from_hub = meaning.load(meaning.DEFAULT_MODEL, download=True)
    for source, name in (("tokenizer.json",) * 2, ("onnx/model_quantized.onnx", "model.onnx")):
        with pytest.raises(checkup.FAULTS, match=f"has no .*{name}"):
            said(tmp_path)
        shutil.copy(hf_hub_download(meaning.DEFAULT_MODEL, source), tmp_path / name)

    model = meaning.load(str(tmp_path), download=False)

    assert "by meaning too" in said(tmp_path)
    assert (model.id, model.embed("Rounding")) == (from_hub.id, from_hub.embed("Rounding"))
    assert len(model.embed("half of a pair \ud800, and \0 " * 100_000)) == 384
    assert [model.embed(text) for text in ("", "?! 42", "Ошибка входа")] == [None] * 3

    (tmp_path / "model.onnx").write_text("Damaged")
    with pytest.raises(checkup.FAULTS, match="Can't load the model"):
        said(tmp_path)


def test_doctor_says_when_there_is_no_model(said, monkeypatch):
    assert "is off, so `similar` goes by words alone" in said("off")
    assert "is not downloaded yet" in said("example/unknown")

    monkeypatch.setattr(meaning, "is_installed", lambda: False)
    assert "The extra `workseal[semantic]` adds one" in said("")
    with pytest.raises(checkup.FAULTS, match="needs the extra"):
        said(meaning.DEFAULT_MODEL)
