"""Corrects every typo with one method, and grades the guesses."""

import argparse

from spell.corrector import Corrector
from spell.data import read_json, read_typos, write_json
from spell.grader import accuracy


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("method", choices=["plain", "frequency", "keyboard"])
    method = parser.parse_args().method
    correct = getattr(Corrector(read_json("data/vocabulary.json")), method)
    typos = read_typos()
    by_kind = {
        kind: accuracy(correct, [row for row in typos if row["kind"] == kind])
        for kind in {row["kind"] for row in typos}
    }
    result = {"accuracy": accuracy(correct, typos), "by_kind": by_kind}
    write_json(f"results/{method}.json", result)
    print(f"{method}: {result['accuracy']:.1%} of {len(typos)} typos corrected")


if __name__ == "__main__":
    main()
