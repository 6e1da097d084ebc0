"""Reads and writes the study's files."""

import json
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def read_json(name):
    return json.loads((ROOT / name).read_text(encoding="utf-8"))


def read_typos():
    lines = (ROOT / "data/typos.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def write_text(name, text):
    path = ROOT / name
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(text.encode("utf-8"))


def write_json(name, value):
    write_text(name, json.dumps(value, indent=2, sort_keys=True) + "\n")
