"""A sentence-embedding model, run by ONNX Runtime. Its libraries are the extra `semantic`.

A model is a folder or a repository on the Hugging Face hub, laid out as that hub's ONNX exports
are. Only data is read from it: no code of the model's is ever run.
"""

import hashlib
import unicodedata
from importlib.util import find_spec
from pathlib import Path

Vector = list[float]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
READ_CHARACTERS = 2_000  # More than enough to fill the tokens.
# Cosines of the default model. docs/search.md says how many pairs of texts reach them.
FAINT = 0.25  # The least that is worth ranking.
NEAR = 0.4  # From here on, two texts are probably on the same subject.

_TOKENS = 128  # The length that the default model was trained on.
_LIBRARIES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MULTILINGUAL_VOCABULARY = 100_000  # English models know about 30,000 tokens, and others 250,000.


class ModelError(Exception):
    """Its text names the cause, for an operator."""


class NotDownloaded(ModelError):
    pass


class Model:
    """Any thread may use it. Each text takes one core, so that the others are left to Neo4j."""

    def __init__(self, tokenizer: Path, weights: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4  # Its errors are raised too.
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._tokenizer = Tokenizer.from_file(str(tokenizer))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(_TOKENS)
        self._is_multilingual = self._tokenizer.get_vocab_size() >= _MULTILINGUAL_VOCABULARY
        # Vectors can be compared only if this is the same, whatever the model is called.
        self.id = _digest(tokenizer, weights)

    def embed(self, text: str) -> Vector | None:
        """A vector of length 1 for the text's beginning, or None if the model can't read it."""
        import numpy

        text = text[:READ_CHARACTERS].encode(errors="replace").decode()
        if not self._can_read(text):
            return None
        ids = numpy.array([self._tokenizer.encode(text).ids], dtype=numpy.int64)
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        by_token = self._session.run(None, {name: given[name] for name in self._inputs})[0][0]
        mean = by_token.mean(axis=0)
        length = numpy.linalg.norm(mean)
        return (mean / length).tolist() if 0 < length < numpy.inf else None

    def _can_read(self, text: str) -> bool:
        """An English model gives nearly the same vector to all texts in another script."""
        letters = [each for each in text if each.isalpha()]
        latin = sum(each.isascii() or "LATIN" in unicodedata.name(each, "") for each in letters)
        return bool(letters) if self._is_multilingual else 2 * latin > len(letters)


def is_installed() -> bool:
    return all(map(find_spec, _LIBRARIES))


def load(name: str, *, download: bool) -> Model:
    """Load the model in a folder, or the hub's of that name. One that is cached needs no hub."""
    if not is_installed():
        raise ModelError(f"The model {name} needs the extra `workseal[semantic]`.")
    try:
        model = Model(*(_find(name, files, download) for files in ([_TOKENIZER], [*_WEIGHTS])))
        if not model.embed("A first sentence shows that it works."):
            raise ModelError(f"The model {name} gives no vector for a sentence.")
    except ModelError:
        raise
    except Exception as error:  # The libraries share no narrower class.
        cause = str(error).strip().partition("\n")[0][:300] or type(error).__name__
        raise ModelError(f"Can't load the model {name}: {cause}") from error
    return model


def _find(name: str, files: list[str], download: bool) -> Path:
    """The first of these files that the model has."""
    folder = Path(name).expanduser()
    if folder.is_dir() or folder.is_absolute() or name.startswith("."):
        found = next((folder / file for file in files if (folder / file).is_file()), None)
    else:
        found = _from_hub(name, files, download)
    if found is None:
        raise ModelError(f"The model {name} has no {' or '.join(files)}.")
    return found


def _from_hub(name: str, files: list[str], download: bool) -> Path | None:
    from huggingface_hub import errors, hf_hub_download, try_to_load_from_cache
    from huggingface_hub.utils.tqdm import disable_progress_bars

    for file in files:
        if isinstance(cached := try_to_load_from_cache(name, file), str):
            return Path(cached)
    if not download:
        raise NotDownloaded(f"The model {name} is not downloaded yet.")
    disable_progress_bars()
    for file in files:
        try:
            return Path(hf_hub_download(name, file))
        except errors.RemoteEntryNotFoundError:
            continue
    return None


def _digest(*files: Path) -> str:
    digest = hashlib.sha256(str(_TOKENS).encode())
    for file in files:
        with file.open("rb") as content:
            digest.update(hashlib.file_digest(content, "sha256").digest())
    return digest.hexdigest()[:12]
