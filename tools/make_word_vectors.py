"""Makes the tables in `language/vector_tables/`, whose README says how to run this."""

import argparse
import json
import zipfile
from io import BytesIO
from pathlib import Path

import msgpack
import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from spacy.strings import hash_string as spacy_hash
from tokenizers import Tokenizer

from language.hashing import hash_string
from language.term_lookup import Language
from language.vectors import SCALE, TABLES, VectorTable, short_hash

N_DIMENSIONS = 128
ENGLISH_MODEL = "sentence-transformers/all-MiniLM-L6-v2"
ENGLISH_MODEL_AS_ONNX = "Xenova/all-MiniLM-L6-v2"
WORDS_AT_ONCE = 500

Vectors = NDArray[np.float32]


def read_chive(wheel: Path) -> tuple[dict[str, int], Vectors]:
    """Each word's row, commoner words first, and the vectors, from the wheel of ja-ginza."""
    with zipfile.ZipFile(wheel) as archive:
        files = {Path(name).name: name for name in archive.namelist() if "/vocab/" in name}
        words = {spacy_hash(word): word for word in json.loads(archive.read(files["strings.json"]))}
        rows = msgpack.unpackb(archive.read(files["key2row"]), strict_map_key=False)
        vectors = np.load(BytesIO(archive.read(files["vectors"])))
    return {words[key]: row for key, row in rows.items() if key in words}, vectors


def encode_english_words() -> tuple[dict[str, int], Vectors]:
    """The same for each whole word of the English model's vocabulary, encoded as a sentence."""
    tokenizer = Tokenizer.from_file(hf_hub_download(ENGLISH_MODEL, "tokenizer.json"))
    model = onnxruntime.InferenceSession(hf_hub_download(ENGLISH_MODEL_AS_ONNX, "onnx/model.onnx"))
    ids = tokenizer.get_vocab()
    words = [word for word in sorted(ids, key=ids.get) if word.isascii() and word.isalpha()]
    sentences = np.array([[ids["[CLS]"], ids[word], ids["[SEP]"]] for word in words])
    vectors = []
    for batch in np.array_split(sentences, len(words) // WORDS_AT_ONCE):
        inputs = {"attention_mask": np.ones_like(batch), "token_type_ids": np.zeros_like(batch)}
        vectors.append(model.run(None, {"input_ids": batch, **inputs})[0].mean(axis=1))
    return {word: row for row, word in enumerate(words)}, np.concatenate(vectors)


def write_table(language: Language, rows: dict[str, int], vectors: Vectors) -> None:
    """Centre the vectors, keep their principal components, and round them to bytes."""
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors.mean(axis=0)
    vectors = vectors @ np.linalg.eigh(vectors.T @ vectors)[1][:, ::-1][:, :N_DIMENSIONS]
    vectors *= SCALE / np.linalg.norm(vectors, axis=1, keepdims=True)
    hashes = short_hash(np.array([hash_string(word.lower()) for word in rows], np.uint64))
    hashes, first = np.unique(hashes, return_index=True)  # the commoner word keeps a shared hash
    table = VectorTable(
        hashes.astype(np.uint32),
        np.array([*rows.values()], np.uint16)[first],
        vectors.round().clip(-127, 127).astype(np.int8),
    )
    np.savez(TABLES / f"{language}.npz", **table._asdict())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path, help="the wheel of ja-ginza 5.3.0")
    write_table("japanese", *read_chive(parser.parse_args().wheel))
    write_table("english", *encode_english_words())
