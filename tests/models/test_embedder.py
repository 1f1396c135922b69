import json

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from wakeline.core.home.settings import Settings
from wakeline.models.embedder import Embedder, Encoder, built_folder
from wakeline.search import keeping
from wakeline.search.index import meanings

WIDTH = 64
WORDS = ["[CLS]", "[SEP]", "[UNK]", "kiln", "glaze", "wheel", "clay"]


@pytest.fixture
def tiny_model(tmp_path, monkeypatch):
    """A one-layer BERT with random weights, as a user's own folder, and an empty cache."""
    monkeypatch.setenv("WAKELINE_MODELS", str(tmp_path / "models"))
    shapes = {
        "embeddings.word_embeddings.weight": (len(WORDS), WIDTH),
        "embeddings.position_embeddings.weight": (16, WIDTH),
        "embeddings.token_type_embeddings.weight": (2, WIDTH),
    }
    layer = "encoder.layer.0"
    for name in (
        *(f"{layer}.attention.self.{part}" for part in ("query", "key", "value")),
        *(f"{layer}.{part}.dense" for part in ("attention.output", "intermediate", "output")),
    ):
        shapes |= {f"{name}.weight": (WIDTH, WIDTH), f"{name}.bias": (WIDTH,)}
    for name in ("embeddings", f"{layer}.attention.output", f"{layer}.output"):
        shapes |= {f"{name}.LayerNorm.weight": (WIDTH,), f"{name}.LayerNorm.bias": (WIDTH,)}
    random = np.random.default_rng(0)
    folder = tmp_path / "tiny"
    folder.mkdir()
    weights = {name: random.standard_normal(shape, np.float32) for name, shape in shapes.items()}
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": "bert", "hidden_size": WIDTH, "layer_norm_eps": 1e-12}
    config |= {"num_hidden_layers": 1, "num_attention_heads": 2}
    (folder / "config.json").write_text(json.dumps(config))
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 1), ("[CLS]", 0))
    tokenizer.save(str(folder / "tokenizer.json"))
    return str(folder)


@pytest.fixture(scope="module")
def embedder():
    embedder = Embedder(Settings().embedder)
    assert embedder.wait(), embedder.problem
    return embedder


def test_meaning_crosses_languages(embedder):
    cat, russian, tax = embedder.embed(["A cat sleeps on a sofa", "Кошка спит на диване", "tax"])
    assert cat @ russian > 0.9 > 0.2 > cat @ tax
    assert cat @ cat == pytest.approx(1)


def test_a_long_text_is_read_to_its_end(embedder):
    opening = "The committee met and discussed the agenda at some length. " * 14
    endings = ["Volcanoes erupt with lava and ash. " * 10, "Bake the bread with yeast. " * 10]
    query, volcano, bread = embedder.embed(["volcano", *(opening + end for end in endings)])
    assert query @ volcano > query @ bread + 0.1


def test_a_query_has_the_vector_of_a_passage_with_its_words(embedder):
    for text in ("", "Where is the gasket?", "The glaze cracked. " * 40):
        assert np.array_equal(embedder.encoder.embed_soon(text).result(), embedder.embed([text])[0])


def test_the_graph_for_accelerators_gives_the_same_vectors(embedder):
    in_floats = Encoder(built_folder(Settings().embedder))
    in_floats.model.accelerate("CPUExecutionProvider")
    text = "The second firing cracked the glaze on three of the bowls."
    assert 0.99 < in_floats.embed(text) @ embedder.encoder.embed(text) < 0.9999


def test_without_the_accelerator_the_processor_works_and_status_says_why(wakeline):
    wakeline.settle()
    wakeline.call("settings set", key="accelerator", value="cuda")
    wakeline.add("kiln")
    wakeline.settle()
    assert wakeline.search("kiln")[0]["similarity"] > 0.9
    assert "not on cuda" in wakeline.call("status")["notices"][0]


def test_only_a_missing_model_is_tried_again(tiny_model, monkeypatch):
    monkeypatch.setattr("wakeline.models.embedder.RETRY_SECONDS", -1)
    monkeypatch.setattr("wakeline.models.embedder.Encoder", Encoder)  # the suite's is cached
    built_folder(tiny_model).mkdir(parents=True)
    embedder = Embedder(tiny_model, accelerator="cuda")
    assert not embedder.wait()
    embedder.use(tiny_model, "cuda")
    assert embedder.wait()
    loaded = embedder.encoder
    embedder.use(tiny_model, "cuda")
    embedder.wait()
    assert embedder.encoder is loaded
    assert "not on cuda" in embedder.problem


def test_several_may_build_one_model_at_once(tiny_model):
    embedders = [Embedder(tiny_model) for _ in range(2)]
    assert all(each.wait() for each in embedders)
    assert np.array_equal(*(each.embed(["kiln glaze"]) for each in embedders))


def test_damaged_cached_files_are_built_again(tiny_model):
    built_folder(tiny_model).mkdir(parents=True)
    assert not Embedder(tiny_model).wait()
    assert Embedder(tiny_model).wait()


def test_changing_the_model_replaces_every_vector(wakeline, request):
    wakeline.call("add", items=[{"text": word} for word in ("kiln", "glaze")])
    wakeline.settle()
    wakeline.memory.settings.update({"embedder": request.getfixturevalue("tiny_model")})
    assert wakeline.call("status")["pending"]
    wakeline.add("wheel")
    assert wakeline.search("kiln")[0]["text"] == "kiln"
    wakeline.settle()
    with wakeline.memory.store.read() as db:
        assert db.execute("SELECT length(vector) FROM vectors").get == [WIDTH] * 3
    assert wakeline.search("kiln")[0]["similarity"] == pytest.approx(1, abs=0.01)


def test_a_reload_as_the_model_changes_keeps_nothing_of_the_old_one(wakeline, request, monkeypatch):
    monkeypatch.setattr(keeping, "WORTH_KEEPING", 0)
    monkeypatch.setattr(keeping, "WORTH_WRITING", 2)
    monkeypatch.setattr(meanings, "HELD_WHOLE", 0)
    wakeline.call("add", items=[{"text": word} for word in ("kiln", "glaze")])
    wakeline.settle()
    wakeline.call("pause")
    search = wakeline.memory.search
    embedding, indexer = search.jobs[:2]
    wakeline.memory.settings.update({"embedder": request.getfixturevalue("tiny_model")})
    embedding.pending()
    search.embedder.wait()
    with wakeline.memory.store.write() as db:  # the step begins before the new index is in place
        search.refiled(db)
        embedding.step()
    assert indexer.keep_one()
    while embedding.step():
        pass
    wakeline.restart()
    assert wakeline.search("kiln")[0]["similarity"] > 0.5


def test_without_a_model_keywords_work_and_status_says_why(home, tmp_path, request):
    home.create()
    home.settings.write_text(f"embedder = '{tmp_path}'")
    wakeline = request.getfixturevalue("wakeline")
    wakeline.add("Договор лежит в зелёной папке")
    wakeline.settle()
    found = wakeline.call("search", query="зеленая папка")
    assert found["sufficient"]
    assert found["hits"][0]["similarity"] is None
    assert "keywords only" in wakeline.call("status")["notices"][0]


def test_a_download_that_fails_is_logged_and_survived(home, tiny_model, monkeypatch, request):
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    home.create()
    home.settings.write_text("embedder = 'absent/model'")
    wakeline = request.getfixturevalue("wakeline")
    wakeline.settle()
    assert "could not be downloaded" in wakeline.call("status")["notices"][0]
    assert "model download" in [entry["detail"] for entry in wakeline.call("activity")["entries"]]
