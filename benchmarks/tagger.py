"""`deskbell analyse` against the thesis's BERT-base, in one run on the same cores.

    python -m benchmarks.tagger REVIEWS.jsonl.gz    # needs the train extra

BERT is given every advantage: its time is the forward pass alone, over sentences already split,
tokenised and sorted. deskbell's is a whole process, from start to the last line of JSON.
"""

import json
import os
import random
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import typer

from deskbell_analysis.evaluation.data import as_review, read_rows
from deskbell_analysis.sentences import sentence_spans

REVIEWS = 3000
BERT_REVIEWS = 150
BERT = "google-bert/bert-base-uncased"


def analyse(rows: list[dict], folder: str) -> tuple[float, float]:
    """Seconds, and peak memory in megabytes."""
    path = Path(folder, "reviews.jsonl")
    with path.open("w") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    command = [sys.executable, "-m", "deskbell", "analyse", str(path), "--json"]
    began, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        # A child's own rusage starts from its parent's size, so the peak is read from Linux.
        for number, _ in enumerate(process.stdout):
            if number % 250 == 0 and number < len(rows) - 100:
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak = int(status.split("VmHWM:")[1].split()[0]) / 1024
    assert process.returncode == 0
    return time.perf_counter() - began, peak


def sentences_of(rows: list[dict]) -> list[str]:
    passages = (text for row in rows for _, text in as_review(row).passages())
    return [text[start:end] for text in passages for start, end in sentence_spans(text)]


def bert_reviews_a_second(rows: list[dict]) -> float:
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(len(os.sched_getaffinity(0)))
    tokenizer, model = AutoTokenizer.from_pretrained(BERT), AutoModel.from_pretrained(BERT).eval()
    sentences = sorted(sentences_of(rows), key=lambda text: len(tokenizer.tokenize(text)))
    batches = [
        tokenizer(sentences[start : start + 32], padding=True, return_tensors="pt")
        for start in range(0, len(sentences), 32)
    ]
    with torch.inference_mode():
        model(**batches[0])
        began = time.perf_counter()
        for batch in batches:
            model(**batch)
    return len(rows) / (time.perf_counter() - began)


def main(path: Path) -> None:
    everything = list(read_rows(path))
    rows = random.Random(0).choices(everything, k=REVIEWS)
    short = [{"text": sentence} for sentence in sentences_of(everything[:20_000])]
    with TemporaryDirectory() as folder:
        cold = min(analyse(rows[:1], folder)[0] for _ in range(3))
        ours = REVIEWS / analyse(rows, folder)[0]
        peaks = [analyse(random.Random(0).choices(short, k=n), folder)[1] for n in (1000, 100_000)]
    bert = bert_reviews_a_second(rows[:BERT_REVIEWS])
    print(f"deskbell {ours:.0f} reviews a second, BERT-base {bert:.1f}: {ours / bert:.1f} times")
    print(f"one review from a cold process: {cold:.2f} s")
    print(
        "peak memory at 1,000 and 100,000 one-sentence reviews: {:.0f} and {:.0f} MB".format(*peaks)
    )


if __name__ == "__main__":
    typer.run(main)
