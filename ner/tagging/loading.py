"""From a model folder to a Tagger."""

from importlib import import_module
from os import PathLike

from safetensors import safe_open

from ner.errors import InputError
from ner.tagging.decoder import Decoder, Transitions
from ner.tagging.folder import WEIGHTS, Manifest, find_model
from ner.tagging.tagger import Tagger

# For each kind of model, the module with its `load_scorer(folder, manifest, threads)`.
_SCORERS = {"network": "ner.tagging.scorer", "baseline": "ner.baselines.scorer"}
_CRF = ("crf.start_transitions", "crf.transitions", "crf.end_transitions")


def load_tagger(model: str | PathLike[str] | None, *, threads: int = 1) -> Tagger:
    folder = find_model(model)
    manifest = Manifest.read(folder)
    if manifest.kind not in _SCORERS:
        raise InputError(
            f"{folder}: this release has no models of kind {manifest.kind!r}. Upgrade noisy-ner."
        )
    load_scorer = import_module(_SCORERS[manifest.kind]).load_scorer
    try:
        scorer, transitions = load_scorer(folder, manifest, threads), None
        if manifest.kind == "network":
            with safe_open(folder / WEIGHTS, "np") as weights:
                transitions = Transitions(*map(weights.get_tensor, _CRF))
        decoder = Decoder(
            manifest.labels,
            transitions,
            outside_bias=manifest.outside_bias,
            entry_bonus=manifest.entry_bonus,
            least_score=manifest.least_score,
            temperature=manifest.temperature,
        )
    except InputError:
        raise
    except Exception as error:  # ONNX Runtime, safetensors and tokenizers share no narrower class
        cause = " ".join(str(error).split())
        raise InputError(
            f"{folder}: a file is missing or damaged ({cause}). Copy the whole folder again."
        ) from error
    return Tagger(scorer, decoder)
