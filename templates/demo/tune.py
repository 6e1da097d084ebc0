"""Grades the keyboard method with another amount of smoothing."""

import argparse

from spell.corrector import Corrector
from spell.data import read_json, read_typos, write_json
from spell.grader import accuracy

parser = argparse.ArgumentParser()
parser.add_argument("--smoothing", type=float, required=True)
smoothing = parser.parse_args().smoothing

corrector = Corrector(read_json("data/vocabulary.json"), smoothing)
score = accuracy(corrector.keyboard, read_typos())
write_json("results/tuning.json", {"accuracy": score})
print(f"smoothing {smoothing}: {score:.1%}")
