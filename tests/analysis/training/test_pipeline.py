"""`deskbell train` at toy size: a tiny random BERT, on a few invented sentences."""

import gzip
import json

import pytest

from deskbell_analysis import Reader, Review

pytest.importorskip("torch", reason="needs the train extra")

import torch
from tokenizers import Tokenizer, models, normalizers, pre_tokenizers
from transformers import BertConfig, BertModel, BertTokenizer

from deskbell_analysis.training import fit, pipeline
from deskbell_analysis.training.network import Encoder
from deskbell_analysis.training.recipe import load_recipe
from deskbell_analysis.training.vocabulary import trim_vocabulary

TOPICS = "bed", "pool", "shower"
VERDICTS = {"great": "positive", "awful": "negative"}
STAGE = """
[[stages]]
name = "{name}"
base = "base"
epochs = 40
batch_tokens = 60
rate = 3e-3
head_rate = 2e-2
"""
JOINT = """data = [
  { kind = "topics", files = ["topics/train.jsonl.gz"], repeat = 2 },
  { kind = "aspects", files = ["aspects/train.jsonl.gz"] },
  { kind = "noteworthy", files = ["noteworthy/train.jsonl.gz"] },
]
"""


@pytest.fixture(autouse=True)
def toy(tmp_path):
    words = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", "the", "was", *TOPICS, *VERDICTS]
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    BertModel(BertConfig(vocab_size=len(words), intermediate_size=64, **sizes)).save_pretrained(
        "base"
    )
    BertTokenizer(vocab={word: index for index, word in enumerate(words)}).save_pretrained("base")
    files = {"topics": [], "aspects": [], "noteworthy": [], "reviews": []}
    for topic in TOPICS:
        for word, polarity in VERDICTS.items():
            row = {
                "id": topic + word,
                "language": "en",
                "field": "text",
                "text": f"the {topic} was {word}",
            }
            span = {"topic": topic, "polarity": polarity, "start": 4, "end": 4 + len(topic)}
            marked = row | {"marks": ["complaint"] * (word == "awful")}
            files["topics"].append(row | {"mentions": [span]})
            files["aspects"].append(row | {"aspects": [span]})
            files["noteworthy"].append(
                row | {"level": 2 * (word == "awful"), "sentences": [marked]}
            )
            files["reviews"].append(row | {"id": f"other-{row['id']}"})
    for name, rows in files.items():
        (tmp_path / "data" / name).mkdir(parents=True)
        for split in "train", "dev", "test":
            lines = "".join(json.dumps(row) + "\n" for row in rows)
            (tmp_path / "data" / name / f"{split}.jsonl.gz").write_bytes(
                gzip.compress(lines.encode())
            )


def read_with(folder, text):
    return next(Reader(folder).read([Review(text=text, language="en")]))


def test_a_recipe_is_trained_distilled_resumed_exported_and_used(
    cli, tmp_path, monkeypatch, caplog
):
    student = 'teacher = "teacher"\ntaught_sentences = 6\nexport_languages = ["en"]\n'
    dev = 'dev = [{ kind = "topics", files = ["topics/dev.jsonl.gz"] }]\n'
    recipe = (
        STAGE.format(name="teacher") + JOINT + STAGE.format(name="student") + JOINT + student + dev
    )
    (tmp_path / "toy.toml").write_text(recipe)
    save = pipeline.save

    def save_and_die(state, path):
        save(state, path)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(fit, "CHECKPOINT_STEPS", 30)
        patch.setattr(fit, "save", save_and_die)
        cli("train", "data", "model", "--recipe", "toy.toml", fails=True)
    cli("train", "data", "model", "--recipe", "toy.toml")

    assert "teacher: resuming at step 30" in caplog.text
    reading = read_with(tmp_path / "model", "the pool was awful")
    assert [(m.topic, m.polarity, m.term) for m in reading.mentions] == [
        ("pool", "negative", "pool")
    ]
    assert reading.levels[1] > 0.5 > read_with(tmp_path / "model", "the pool was great").levels[1]

    monkeypatch.setenv("DESKBELL_MODEL", "model")
    tables = json.loads(cli("evaluate", "tagger", "data", "--json").out)
    assert tables["topic and polarity"]["English"]["f1"] > 0.5

    (tmp_path / "toy.toml").write_text(recipe.replace("epochs = 40", "epochs = 41"))
    assert "another recipe" in cli("train", "data", "model", "--recipe", "toy.toml", fails=True).err


def test_the_thesis_tagger_finds_terms_and_leaves_the_verdict_to_the_shipped_model(
    cli, tmp_path, reader
):
    rest = 'heads = "thesis"\nexport_languages = ["en"]\n'
    rest += 'data = [{ kind = "bioes", files = ["aspects/train.jsonl.gz"], repeat = 4 }]'
    (tmp_path / "toy.toml").write_text(
        STAGE.format(name="thesis").replace('"base"', '"other"') + rest
    )

    cli("train", "data", "model", "--recipe", "toy.toml", "--base", "base")

    reading = read_with(tmp_path / "model", "the bed was great")
    assert [(m.topic, m.polarity, m.term) for m in reading.mentions] == [(None, "positive", "bed")]
    assert (
        reading.levels
        == next(reader.read([Review(text="the bed was great", language="en")])).levels
    )


def test_a_run_that_saved_nothing_can_be_mended_in_the_same_work_folder(cli, tmp_path):
    recipe = STAGE.format(name="only").replace("epochs = 40", "epochs = 1") + JOINT
    (tmp_path / "toy.toml").write_text(recipe.replace('.gz"]', '.gz"], languages = ["eng"]'))
    assert "no rows" in cli("train", "data", "model", "--recipe", "toy.toml", fails=True).err

    (tmp_path / "toy.toml").write_text(recipe)
    cli("train", "data", "model", "--recipe", "toy.toml")

    assert (tmp_path / "model.work" / "only.pt").exists()


def test_trimming_keeps_each_pieces_own_vector():
    pieces = ["<unk>", "▁Hotel", "▁отель", "▁hotel", "▁rare", "▁common"]
    tokenizer = Tokenizer(models.Unigram([(p, -9.0 if p == "▁rare" else -1.0) for p in pieces], 0))
    tokenizer.normalizer, tokenizer.pre_tokenizer = normalizers.NFKC(), pre_tokenizers.Metaspace()
    tokenizer.add_special_tokens(["<unk>"])
    encoder = Encoder("base")
    before = encoder.transformer.get_input_embeddings().weight.clone()

    trimmed = trim_vocabulary(encoder, tokenizer, ["HOTEL"], 3)

    assert set(trimmed.get_vocab()) == {"<unk>", "▁hotel", "▁common"}
    after = encoder.transformer.get_input_embeddings().weight
    assert torch.equal(after[trimmed.encode("Hotel common").ids], before[[3, 5]])


def test_the_shipped_models_learn_from_no_semeval_dev_or_test_file():
    files = [
        name for stage in load_recipe("default").stages for d in stage.data for name in d.files
    ]

    assert files
    assert not [n for n in files if any(w in n for w in ("rest1", "laptop", "dev", "test"))]
    assert load_recipe("thesis").stages[0].heads == "thesis"
