"""Sentence embeddings from all-MiniLM-L6-v2, in ONNX Runtime."""

import logging
import re
import unicodedata
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from joblib import cpu_count
from tokenizers import Tokenizer
from tqdm import tqdm

from ner.documents.terms import EMOJI, plain
from ner.errors import InputError
from ner.formats.posts import read_texts
from ner.formats.registry import locate_one
from ner.tagging.lengths import lengths_of, of_one_length

log = logging.getLogger(__name__)

REPOSITORY = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("onnx/model.onnx", "tokenizer.json")
_MOST_PIECES = 128
_MOST_CHARACTERS = 30 * _MOST_PIECES
_MOST_THREADS = 8
_REMEMBERED = 10_000  # texts
_TYPICAL_POSTS = 30  # they set the scales of the 8-bit arithmetic
_EMOJI = re.compile(f"[{EMOJI}]")


def encoder_files(name: str) -> dict[str, bytes]:
    """What a classifier keeps of the encoder `auto`, `minilm`, `none`, or the one in a folder."""
    if name == "none":
        return {}
    if name not in ("auto", "minilm"):
        return _prepared(*(Path(name).expanduser().resolve() / file for file in _FILES))
    try:
        paths = _download()
    except Exception as error:  # the hub lets the errors of its HTTP library through
        problem = f"{REPOSITORY} could not be fetched from the Hugging Face hub ({type(error).__name__})"
        if name == "minilm":
            raise InputError(f"{problem}. Go online, or give --encoder a folder with a copy.") from error
        log.warning(
            f"{problem}, so this classifier uses words alone, and is less accurate. "
            "Go online, or give --encoder a folder with a copy; --encoder none hides this."
        )
        return {}
    return _prepared(*paths)


def _download() -> list[Path]:
    import huggingface_hub as hub

    if not all(hub.try_to_load_from_cache(REPOSITORY, file, revision=_REVISION) for file in _FILES):
        # One try. Without a network, the download itself retries for half a minute.
        hub.get_hf_file_metadata(hub.hf_hub_url(REPOSITORY, _FILES[0], revision=_REVISION), timeout=10)
        log.info(f"Downloading {REPOSITORY}, 90 MB, once.")
    return [Path(hub.hf_hub_download(REPOSITORY, file, revision=_REVISION)) for file in _FILES]


@lru_cache(maxsize=1)
def _prepared(graph_file: Path, tokenizer_file: Path) -> dict[str, bytes]:
    """In 8 bits, and with every second layer as an output: the inner ones keep more of tone and style."""
    import onnx

    from ner.training.quantise import quantise

    typical = list(islice(read_texts(locate_one("sample:train")), _TYPICAL_POSTS))
    try:
        tokenizer = _open_tokenizer(tokenizer_file.read_bytes())
        model = onnx.version_converter.convert_version(onnx.load(graph_file), 18)
        ends = [node.output[0] for node in model.graph.node if any(map(_ends_a_layer, node.input))]
        model.graph.output.extend(
            onnx.helper.make_tensor_value_info(end, onnx.TensorProto.FLOAT, None) for end in ends[1:-1:2]
        )
        with TemporaryDirectory() as folder:
            onnx.save(model, draft := Path(folder, "encoder.onnx"))
            quantise(draft, draft, [_inputs([_pieces(tokenizer, text)]) for text in typical])
            files = {"encoder.onnx": draft.read_bytes(), "tokenizer.json": tokenizer_file.read_bytes()}
        open_encoder(*files.values()).embed(["a trial"])
    except Exception as error:  # protobuf, onnx, onnxruntime and tokenizers share no base class
        cause = " ".join(str(error).split())[:200]
        raise InputError(
            f"{graph_file}: not a usable encoder ({cause}). Copy {' and '.join(_FILES)} from {REPOSITORY}."
        ) from error
    return files


def _ends_a_layer(weight: str) -> bool:
    return weight.endswith("output.LayerNorm.bias") and "attention" not in weight


class Encoder:
    def __init__(self, graph: bytes, tokenizer: bytes) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every length that it has seen
        options.log_severity_level = 4
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._tokenizer = _open_tokenizer(tokenizer)
        self._recent: dict[str, np.ndarray] = {}  # cross-validation asks again and again

    def embed(self, texts: Sequence[str]) -> np.ndarray:
        """(documents, layers, width). A text's neighbours cannot change it."""
        texts = [text[:_MOST_CHARACTERS] for text in texts]
        known = dict(self._recent)
        new = [text for text in dict.fromkeys(texts) if text not in known]
        pieces = [_pieces(self._tokenizer, text) for text in new]
        batches = list(of_one_length(lengths_of(pieces)))
        with ThreadPoolExecutor(min(cpu_count(), _MOST_THREADS)) as pool:
            done = pool.map(lambda batch: self._embed([pieces[number] for number in batch]), batches)
            shown = tqdm(done, "Embedding", len(batches), leave=False, disable=None, delay=5)
            for batch, embeddings in zip(batches, shown, strict=True):
                known.update(zip((new[number] for number in batch), embeddings, strict=True))
        self._recent = dict(list(known.items())[-_REMEMBERED:])
        return np.stack([known[text] for text in texts])

    def _embed(self, batch: list[np.ndarray]) -> np.ndarray:
        return np.stack([layer.mean(axis=1) for layer in self._session.run(None, _inputs(batch))], axis=1)


def _open_tokenizer(content: bytes) -> Tokenizer:
    tokenizer = Tokenizer.from_buffer(content)
    tokenizer.no_padding()
    tokenizer.enable_truncation(_MOST_PIECES)
    return tokenizer


def _pieces(tokenizer: Tokenizer, text: str) -> np.ndarray:
    # The encoder knows no emoji, but does know the words of their names.
    spoken = _EMOJI.sub(lambda emoji: f" {unicodedata.name(emoji[0], '')} ", plain(text)).replace("#", " ")
    return np.array(tokenizer.encode(spoken.encode(errors="replace").decode()).ids)


def _inputs(batch: list[np.ndarray]) -> dict[str, np.ndarray]:
    ids = np.array(batch)
    return {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}


open_encoder = lru_cache(maxsize=1)(Encoder)
