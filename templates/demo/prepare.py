"""Counts the words of the corpus, and makes typos of them."""

import json
import random
import re
from collections import Counter

from spell.data import ROOT, read_json, write_json, write_text
from spell.keyboard import neighbours


def mistype(word, kind, rng):
    at = rng.randrange(len(word) - 1 if kind == "swap" else len(word))
    if kind == "neighbour":
        return word[:at] + rng.choice(neighbours(word[at])) + word[at + 1 :]
    if kind == "drop":
        return word[:at] + word[at + 1 :]
    return word[:at] + word[at + 1] + word[at] + word[at + 2 :]


def main():
    config = read_json("config.json")
    text = (ROOT / "data/corpus.txt").read_text(encoding="utf-8")
    words = re.findall(r"[a-z]{3,}", text.lower())
    counts = Counter(words)
    rng = random.Random(config["seed"])
    rows = []
    while len(rows) < config["typos"]:
        word = rng.choice(words)
        [kind] = rng.choices(list(config["mix"]), list(config["mix"].values()))
        typo = mistype(word, kind, rng)
        if typo not in counts:
            rows.append({"typo": typo, "word": word, "kind": kind})
    write_json("data/vocabulary.json", counts)
    write_text("data/typos.jsonl", "".join(json.dumps(row) + "\n" for row in rows))
    print(f"{len(counts)} words, {len(rows)} typos")


if __name__ == "__main__":
    main()
