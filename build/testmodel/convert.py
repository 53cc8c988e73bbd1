"""Turn a SmolLM2 checkpoint into the GGUF file that the tests run on.

    python convert.py CHECKPOINT_FOLDER TEMPLATE OUTPUT

Test-only: it knows one architecture (Llama, tied embeddings, bfloat16 weights).
"""

import json
import struct
import sys
from collections.abc import Iterator
from pathlib import Path

import gguf
import numpy as np


def read_tensors(path: Path) -> Iterator[tuple[str, np.ndarray]]:
    raw = path.read_bytes()
    (header_size,) = struct.unpack_from("<Q", raw)
    header = json.loads(raw[8 : 8 + header_size])
    header.pop("__metadata__", None)
    body = memoryview(raw)[8 + header_size :]
    for name, info in header.items():
        if info["dtype"] != "BF16":
            sys.exit(f"{name} is {info['dtype']}; only BF16 is supported")
        start, end = info["data_offsets"]
        # A bfloat16 is the upper half of a float32.
        upper_halves = np.frombuffer(body[start:end], dtype="<u2").astype("<u4")
        yield name, (upper_halves << 16).view("<f4").reshape(info["shape"])


def interleave_rotary_pairs(weights: np.ndarray, heads: int) -> np.ndarray:
    """The checkpoint pairs row i of a head with row i + half; llama.cpp pairs neighbours."""
    rows = np.arange(weights.shape[0]).reshape(heads, 2, -1)
    return weights[rows.transpose(0, 2, 1).ravel()]


def add_tokenizer(writer: gguf.GGUFWriter, tokenizer: dict, config: dict) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    merges = tokenizer["model"]["merges"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def convert(checkpoint: Path, template: Path, output: Path) -> None:
    config = json.loads((checkpoint / "config.json").read_text())
    heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
    writer = gguf.GGUFWriter(output, "llama")
    writer.add_name("SmolLM2-135M-Instruct")
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    writer.add_chat_template(template.read_text())
    writer.add_sampling_top_k(1)  # greedy, so that a test gets the same reply every time
    add_tokenizer(writer, json.loads((checkpoint / "tokenizer.json").read_text(encoding="utf-8")), config)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in read_tensors(checkpoint / "model.safetensors"):
        if name.endswith("q_proj.weight"):
            weights = interleave_rotary_pairs(weights, heads)
        elif name.endswith("k_proj.weight"):
            weights = interleave_rotary_pairs(weights, kv_heads)
        target = names.get_name(name, try_suffixes=(".weight",))
        if weights.ndim == 1:
            writer.add_tensor(target, weights)
        else:
            kind = gguf.GGMLQuantizationType.Q8_0
            writer.add_tensor(target, gguf.quantize(weights, kind), raw_dtype=kind)

    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    convert(*map(Path, sys.argv[1:4]))
