import os
import threading

import pytest

from shopmem.errors import ShopmemError
from shopmem.memory import sessions
from shopmem.memory.layered import embedder
from shopmem.times import DAY
from tests.support.served import wait_for

CROWD = " ".join(f"My neighbour at number {n} has a van from Depot{n}." for n in range(100, 135))


def loaded(shopper):
    return wait_for(lambda: shopper.server.app.stores["manga"].layers.loader.embedder)


def test_a_detail_is_found_by_meaning_once_the_model_has_loaded(visit, embedding_model, monkeypatch):
    arrived, fetch = threading.Event(), embedder.fetch
    monkeypatch.setattr(embedder, "fetch", lambda model: arrived.wait() and fetch(model))
    shopper = visit(embedding_model=embedding_model)
    for message in ("Bassoon practice takes up most evenings.", CROWD, CROWD.replace("van", "bike")):
        shopper.tell(message)
    shopper.ramble(3)
    assert "Bassoon" not in shopper.prompt_for("Which musical instrument?")

    arrived.set()
    loaded(shopper)
    shopper.ramble(1)
    assert "Bassoon" in shopper.prompt_for("Which musical instrument?")
    assert os.environ["ORT_DISABLE_TELEMETRY"] == "1"


def test_vectors_from_a_folders_model_end_with_their_turns(visit, embedding_model, tmp_path, monkeypatch):
    monkeypatch.setattr(sessions, "LAYERED_WINDOW", 2)
    (tmp_path / "minilm").mkdir()
    for name, file in zip(("tokenizer.json", "model.onnx"), embedder.fetch(embedding_model), strict=True):
        (tmp_path / "minilm" / name).symlink_to(file)
    shopper = visit(embedding_model="minilm")
    loaded(shopper)
    shopper.ramble(3)
    assert sum(name.startswith("vectors:") for name in shopper.notes()) == 2
    shopper.server.time.skip(DAY)
    shopper.server.run(shopper.server.app.reconcile())
    assert shopper.notes() == {}


def test_a_broken_model_leaves_recall_by_words(visit, tmp_path):
    for name in ("tokenizer.json", "model.onnx"):
        (tmp_path / name).write_text("broken")
    shopper = visit(embedding_model=".")
    shopper.tell("My cat is called Mochi.")
    shopper.ramble(4)
    assert "Mochi" in shopper.layer("earlier", "What is my cat called?")


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(ShopmemError, match=f"from {tmp_path}; check embedding_model"):
        embedder.fetch(str(tmp_path))
