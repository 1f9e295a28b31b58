"""A transformer model on one core: its rate beside the Hugging Face pipeline, and what 8 bits cost in F1.

The pipeline gets the model's own encoder weights under a plain linear head, since it has no CRF.
"""

import argparse
import time
from collections.abc import Callable

import numpy as np
import torch
from posts import distinct_tweets
from transformers import AutoModelForTokenClassification, PreTrainedTokenizerFast, pipeline

import ner
from ner.analysis.evaluation import Evaluation
from ner.tagging.folder import find_model
from ner.tagging.lengths import lengths_of, of_one_length
from ner.tagging.tagger import Tagger
from ner.training.batches import make_inputs
from ner.training.model import load_model
from ner.training.splits import read_posts

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("model")
parser.add_argument("--gold", nargs="*", default=["wnut17:dev"])
args = parser.parse_args()
torch.set_num_threads(1)
torch.set_grad_enabled(False)
exported, model = ner.load(args.model), load_model(find_model(args.model))
model.network.eval()


class FullPrecision:
    def emissions(self, posts: list[list[str]]) -> np.ndarray:
        parts = {}
        for batch in of_one_length(lengths_of(posts)):
            inputs = make_inputs(model.featurizer, [posts[number] for number in batch])[0]
            parts.update(zip(batch, model.network(inputs).emissions.transpose(0, 1).numpy(), strict=True))
        return np.concatenate([parts[number] for number in range(len(posts))])


def show_rate(name: str, tag: Callable[[list[str]], object], posts: list[str]) -> None:
    start = time.perf_counter()
    tag(posts)
    print(f"{name:<28} {len(posts) / (time.perf_counter() - start):6.1f} posts/s", flush=True)


encoder = model.network.transformer.model
theirs = AutoModelForTokenClassification.from_config(encoder.config).eval()
theirs.base_model.load_state_dict(encoder.state_dict(), strict=False)
tokenizer = PreTrainedTokenizerFast(tokenizer_object=model.featurizer.tokenizer, model_max_length=512)
tokenizer.pad_token_id = encoder.config.pad_token_id
pipe = pipeline("token-classification", theirs, tokenizer=tokenizer, aggregation_strategy="simple")
tweets = distinct_tweets()
show_rate("Tagger.tag", exported.tag, tweets[:1000])
show_rate("pipeline", pipe, tweets[:200])
show_rate("pipeline, batch_size=16", lambda posts: pipe(posts, batch_size=16), tweets[:200])
for gold in args.gold:
    for name, tagger in {"8 bits": exported, "32 bits": Tagger(FullPrecision(), exported.decoder)}.items():
        print(f"{gold}, {name}: F1 {100 * Evaluation.of_tagger(tagger, read_posts(gold)).scores['f1']:.2f}")
