import argparse
import csv
import json
import random

from metric import accuracy

parser = argparse.ArgumentParser()
parser.add_argument("--lr", type=float, default=0.1)
parser.add_argument("--seed", type=int, default=0)
args = parser.parse_args()

rows = [(float(row["x"]), int(row["label"])) for row in csv.DictReader(open("data.csv"))]
random.Random(args.seed).shuffle(rows)
train, test = rows[:40], rows[40:]

threshold = 0.0
for x, label in train:
    threshold += args.lr * ((x > threshold) - label)

with open("results.json", "w") as results:
    json.dump({"acc": accuracy([(x - threshold, label) for x, label in test])}, results)
