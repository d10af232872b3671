"""Sentence vectors from a small ONNX model: the one home of the `embeddings` extra's libraries."""

import base64
import contextlib
import hashlib
import os
import threading
from collections.abc import Callable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from shopmem.errors import ShopmemError
from shopmem.logs import log

WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model_quint8_avx2.onnx", "onnx/model.onnx", "model.onnx")
LONGEST = 128  # tokens of a text
QUIET = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY", "HF_HUB_DISABLE_PROGRESS_BARS")


def is_installed() -> bool:
    return all(map(find_spec, ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")))


def fetch(model: str) -> tuple[Path, Path]:
    """The tokenizer and the weights, from a folder or from Hugging Face. A download is made only once."""
    os.environ.update(dict.fromkeys(QUIET, "1"))  # the libraries read these when they are imported
    if (folder := Path(model)).is_absolute():
        finders = [lambda name: (folder / name).resolve(strict=True)]
    else:
        from huggingface_hub import hf_hub_download

        finders = [
            lambda name: Path(hf_hub_download(model, name, local_files_only=True)),
            lambda name: Path(hf_hub_download(model, name)),
        ]
    for find in finders:
        if (tokenizer := _first(find, ["tokenizer.json"])) and (weights := _first(find, WEIGHTS)):
            return tokenizer, weights
    raise ShopmemError(
        f"Cannot get tokenizer.json and onnx/model.onnx from {model}; check embedding_model and the network."
    )


def _first(find: Callable[[str], Path], names: Sequence[str]) -> Path | None:
    for name in names:
        with contextlib.suppress(OSError, ValueError):
            return find(name)
    return None


class Embedder:
    """Mean-pools a model's last hidden state. Its methods block, and may run in several threads at once."""

    def __init__(self, tokenizer: Path, weights: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer, Truncation

        self._tokenizer = Tokenizer.from_file(tokenizer).compile()
        self._truncation = Truncation(LONGEST)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the texts are short, and the other cores are serving shoppers
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(weights, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self.embed("")  # a model of the wrong kind fails here
        # Stored with the vectors, which mean nothing to another model.
        with weights.open("rb") as file:
            self.id = hashlib.file_digest(file, "sha256").hexdigest()[:12]

    def embed(self, text: str) -> str:
        """One byte a dimension, in base64."""
        import numpy as np

        ids = np.array(
            [self._tokenizer.encode(text, padding=None, truncation=self._truncation).ids], np.int64
        )
        given = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        vector = self._session.run(None, {name: given[name] for name in self._inputs})[0][0].mean(axis=0)
        return base64.b64encode(np.round(vector * 127 / np.abs(vector).max()).astype(np.int8)).decode()

    def similarities(self, text: str, vectors: Mapping[str, str]) -> dict[str, float]:
        """The cosine between the text and each vector."""
        import numpy as np

        packed = b"".join(map(base64.b64decode, [self.embed(text), *vectors.values()]))
        matrix = np.frombuffer(packed, np.int8).reshape(len(vectors) + 1, -1).astype(np.float32)
        matrix /= np.linalg.norm(matrix, axis=1, keepdims=True)
        return dict(zip(vectors, (matrix[1:] * matrix[0]).sum(axis=1).tolist(), strict=True))


class Loader:
    """Gets the embedder in a thread of its own. Unless and until it comes, recall goes by words."""

    def __init__(self, model: str) -> None:
        self.embedder: Embedder | None = None
        self._closed, self._loading = False, threading.Lock()
        if model and is_installed():
            threading.Thread(target=self._load, args=(model,), name="embedder", daemon=True).start()
        elif model:
            log.info("memory.embedder_absent", fix="in the checkout, run: pip install '.[embeddings]'")

    def close(self) -> None:
        """A download may be abandoned, but ONNX Runtime must not be left running as Python exits."""
        with self._loading:
            self._closed = True

    def _load(self, model: str) -> None:
        try:
            files = fetch(model)
            with self._loading:
                if not self._closed:
                    self.embedder = Embedder(*files)
                    log.info("memory.embedder_ready", model=model)
        except Exception as error:  # noqa: BLE001 - the edge of a thread; ONNX Runtime's have no base class
            log.warning("memory.embedder_unavailable", model=model, reason=str(error)[:300])
