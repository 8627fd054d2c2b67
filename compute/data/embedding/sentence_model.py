"""Texts through a sentence model, with the pooling and the length that its files ask for."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from mapcheck.compute.arrays import Ints, Matrix
from mapcheck.compute.data.embedding.model_files import Model
from mapcheck.compute.data.embedding.onnx_session import (
    of_unit_length,
    output_among,
    refusing_failures,
    session_of,
)
from mapcheck.compute.data.embedding.vector_cache import Encoded
from mapcheck.compute.data.size_limits import check_size
from mapcheck.compute.errors import InputError, counted, quoted
from mapcheck.compute.progress import Progress

_USUAL_LENGTH, _MOST_TOKENS = 512, 8192
# No tokenizer gets this many characters into its average token.
_CHARACTERS_PER_TOKEN = 24
_TOKENS_PER_BATCH, _TEXTS_PER_CHUNK = 2048, 4096
_POOLED = "sentence_embedding"
# Each gets the tokens' vectors, and 1 for a token or 0 for padding.
_POOLINGS: dict[str, Callable[[Matrix, Matrix], Matrix]] = {
    "cls": lambda tokens, _: tokens[:, 0],
    "max": lambda tokens, mask: np.where(mask, tokens, -np.inf).max(axis=1),
    "mean": lambda tokens, mask: (tokens * mask).sum(axis=1) / mask.sum(axis=1),
    "lasttoken": lambda tokens, mask: tokens[range(len(tokens)), mask.sum(axis=(1, 2)) - 1],
}


def by_sentence_model(model: Model, texts: Sequence[str], progress: Progress) -> Encoded:
    if not (model.folder / "tokenizer.json").is_file():
        raise InputError(
            f"The model {quoted(model.name)} has no tokenizer.json, so it cannot embed text. Use "
            "a sentence model (--model default)."
        )
    with refusing_failures(model):
        encoder = _Encoder(model)
        width = encoder.vectors(encoder.tokens(texts[:1])).shape[1]
        check_size(len(texts), width)
        values, cut = np.empty((len(texts), width), np.float32), 0
        for start in range(0, len(texts), _TEXTS_PER_CHUNK):
            tokens = encoder.tokens(texts[start : start + _TEXTS_PER_CHUNK])
            lengths, done = np.array([len(ids) for ids in tokens]), 0
            cut += int((lengths == encoder.longest).sum())
            for rows in _batches(lengths):
                progress((start + len(tokens) * done / lengths.sum()) / len(texts))
                values[start + rows] = encoder.vectors([tokens[row] for row in rows])
                done += lengths[rows].sum()
    note = f"The model read only the first {encoder.longest:,} tokens of {counted(cut, 'text')}."
    settings = f"{' and '.join(encoder.poolings) or 'its own'} pooling"
    return Encoded(values, f"{settings}, up to {encoder.longest:,} tokens", note=note * bool(cut))


class _Encoder:
    def __init__(self, model: Model) -> None:
        from tokenizers import Tokenizer, Truncation

        self._session = session_of(model)
        self._output = output_among(self._session, (_POOLED, "last_hidden_state"))
        self.poolings = [] if self._output == _POOLED else _poolings_of(model)
        self.longest = _longest_of(model)
        self._lowers = model.settings("sentence_bert_config.json").get("do_lower_case")
        tokenizer = Tokenizer.from_file(model.folder / "tokenizer.json")
        tokenizer.padding, tokenizer.truncation = None, Truncation(self.longest)
        self._tokenizer, self._pad = tokenizer.compile(), model.settings().get("pad_token_id") or 0

    def tokens(self, texts: Sequence[str]) -> list[list[int]]:
        starts = [text[: _CHARACTERS_PER_TOKEN * self.longest] for text in texts]
        found = self._tokenizer.encode_batch(
            [s.lower() for s in starts] if self._lowers else starts
        )
        return [encoding.ids or [self._pad] for encoding in found]

    def vectors(self, tokens: Sequence[Sequence[int]]) -> Matrix:
        lengths = np.array([len(ids) for ids in tokens])
        mask = np.arange(lengths.max()) < lengths[:, None]
        ids = np.full(mask.shape, self._pad)
        ids[mask] = np.concatenate(tokens)
        known = {"input_ids": ids, "attention_mask": mask, "token_type_ids": np.zeros_like(ids)}
        feed = {
            one.name: known[one.name].astype(np.int32 if "int32" in one.type else np.int64)
            for one in self._session.get_inputs()
        }
        [found] = self._session.run([self._output], feed)
        if found.ndim == 3:
            found = np.hstack([_POOLINGS[name](found, mask[..., None]) for name in self.poolings])
        return of_unit_length(found)


def _batches(lengths: Ints) -> Iterator[Ints]:
    """Texts of like length go together, as padding costs as much as a token."""
    waiting = np.argsort(-lengths, kind="stable")
    while len(waiting):
        size = max(1, _TOKENS_PER_BATCH // lengths[waiting[0]])
        yield waiting[:size]
        waiting = waiting[size:]


def _poolings_of(model: Model) -> list[str]:
    modules = {module["type"].rpartition(".")[2] for module in model.settings("modules.json")}
    config: dict[str, Any] = model.settings("1_Pooling/config.json")
    stated = config.get("pooling_mode") or [
        key.split("_")[2] for key, is_on in config.items() if is_on and "pooling_mode_" in key
    ]
    poolings = list(dict.fromkeys([stated] if isinstance(stated, str) else stated)) or ["mean"]
    others = modules - {"Transformer", "Pooling", "Normalize"} | {*poolings} - _POOLINGS.keys()
    if others:
        raise InputError(
            f"The model {quoted(model.name)} has the step {quoted(min(others))}, which is not "
            f"supported. Export it to ONNX with the output {_POOLED}, or use another model."
        )
    return poolings


def _longest_of(model: Model) -> int:
    stated = model.settings("sentence_bert_config.json").get("max_seq_length")
    # A tokenizer with no limit of its own states 1e30.
    limits = [
        limit
        for limit in (
            stated or model.settings("tokenizer_config.json").get("model_max_length"),
            model.settings().get("max_position_embeddings"),
        )
        if limit and limit < 1e9
    ]
    of_tokenizer = (model.settings("tokenizer.json").get("truncation") or {}).get("max_length")
    return int(min(*limits or [of_tokenizer or _USUAL_LENGTH], _MOST_TOKENS))
