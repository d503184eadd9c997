"""Times onnxruntime on an int8 model of the embedder's shape. Arguments: a JSON list of texts, threads, a cache folder."""

import json
import sys
import time
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from tokenizers import Tokenizer

MODEL = ("Xenova/all-MiniLM-L6-v2", "onnx/model_quantized.onnx", "751bff37182d3f1213fa05d7196b954e230abad9")
TOKENIZER = (
    "ibm-granite/granite-embedding-107m-multilingual",
    "tokenizer.json",
    "d6cffd338414d6a1c1f5decfad5fec62eebc90d5",
)
VOCABULARY = 30522


def fetch(cache: str, repository: str, file: str, revision: str) -> str:
    return hf_hub_download(repository, file, revision=revision, cache_dir=cache)


def batch(inputs: list[list[int]]) -> dict[str, np.ndarray]:
    ids = np.zeros((len(inputs), max(map(len, inputs))), np.int64)
    mask = np.zeros_like(ids)
    for row, tokens in enumerate(inputs):
        ids[row, : len(tokens)] = tokens
        mask[row, : len(tokens)] = 1
    return {"input_ids": ids % VOCABULARY, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}


def cpu_seconds(session: onnxruntime.InferenceSession, inputs: list[list[int]], size: int) -> float:
    batches = [batch(inputs[start : start + size]) for start in range(0, len(inputs), size)]
    session.run(None, batches[-1])
    started = time.process_time()
    for feed in batches:
        session.run(None, feed)
    return time.process_time() - started


def main(passages: str, threads: str, cache: str) -> None:
    # With the embedder's own tokenizer, both sides get the same number of tokens.
    tokenizer = Tokenizer.from_file(fetch(cache, *TOKENIZER)).compile()
    inputs = sorted((tokenizer.encode(text).ids[:512] for text in json.loads(Path(passages).read_bytes())), key=len)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = int(threads)
    # A thread that spins while it waits would count against it.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    session = onnxruntime.InferenceSession(fetch(cache, *MODEL), options, providers=["CPUExecutionProvider"])
    best = min(cpu_seconds(session, inputs, size) for size in (1, 4))
    print(json.dumps({"cpu_seconds": best, "tokens": sum(map(len, inputs))}))


main(*sys.argv[1:])
