"""Counts the typos of each kind, and how many of them fit more than one word."""

from spell.corrector import Corrector
from spell.data import read_json, read_typos, write_text


def main():
    corrector = Corrector(read_json("data/vocabulary.json"))
    typos = read_typos()
    lines = ["kind,typos,ambiguous"]
    for kind in sorted({row["kind"] for row in typos}):
        rows = [row for row in typos if row["kind"] == kind]
        ambiguous = sum(len(corrector.candidates(row["typo"])) > 1 for row in rows)
        lines.append(f"{kind},{len(rows)},{ambiguous / len(rows):.3f}")
    write_text("results/typos.csv", "\n".join(lines) + "\n")
    print("\n".join(lines))


if __name__ == "__main__":
    main()
