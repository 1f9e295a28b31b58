"""What each ingredient of configs/bundled.yaml adds, in a short run. Row numbers choose rows."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from peers import comparable
from real_posts import f1, typed_f1

import ner
from ner.analysis.evaluation import Evaluation
from ner.training.config import find_config, load_config
from ner.training.run import train
from ner.training.splits import read_posts


def compact(sections: list) -> str:
    return json.dumps([section.model_dump() for section in sections], separators=(",", ":"))


PATH = find_config("bundled")
CONFIG = load_config(PATH)
THOUSANDS = (6, 5, 2, 3, 3, 1)  # of each unlabelled source
SHORT = "--training.epochs=4 --training.batch_size=64 --distil.gold_repeats=1 --data.test=null"
ROWS = {
    "everything": "",
    "no teachers (8 epochs)": "--distil=null --training.epochs=8",
    "no model-labelled posts": f"--data.extra={compact(CONFIG.data.extra[1:])}",
    "no BTC or MusicRecoNER": f"--data.extra={compact(CONFIG.data.extra[:1])}",
    "no swapped names": "--augment.swap_names=0",
    "no changes of case or tokens": " ".join(
        f"--augment.{name}=0"
        for name in ("lower_case", "upper_case", "split_signs", "join_signs", "hashtags")
    ),
    "frozen subword vectors": "--training.encoder_learning_rate=0",
    "no POS": "--network.pos=none",
    "CRF trained afterwards": "--training.crf=after --training.crf_epochs=1",
}

sources = zip(CONFIG.distil.unlabelled, THOUSANDS, strict=True)
fewer = compact([source.model_copy(update={"limit": 1000 * count}) for source, count in sources])
held_out = "[btc:h, model-labelled:dev, wnut17:test]"
short = [*SHORT.split(), f"--data.held_out={held_out}", f"--distil.unlabelled={fewer}"]
dev, btc, second_dev = map(read_posts, ("wnut17:dev", "btc:h", "model-labelled:dev"))
tokens = [post.tokens for post in btc]
for number in map(int, sys.argv[1:] or range(len(ROWS))):
    name, changes = list(ROWS.items())[number]
    with TemporaryDirectory() as scratch:
        run, metrics = train(load_config(PATH, short + changes.split()), output=Path(scratch))
        tagger = ner.load(run)
        on_btc = f1(comparable(tokens, [p.spans for p in btc]), comparable(tokens, tagger.find_spans(tokens)))
        figures = 100 * metrics["dev"]["f1"], typed_f1(tagger, dev, lower=True), on_btc
        figures += (100 * Evaluation.of_tagger(tagger, second_dev).scores["f1"],)
        print(f"| {name} |", *(f"{figure:.1f} |" for figure in figures), flush=True)
