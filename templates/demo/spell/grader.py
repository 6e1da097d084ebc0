"""Decides whether a guess is right. Every accuracy in the study passes through here."""


def is_correct(guess, word):
    return guess == word


def accuracy(correct, typos):
    right = sum(is_correct(correct(row["typo"]), row["word"]) for row in typos)
    return round(right / len(typos), 3)


def explain(guess, word):
    # For use at the prompt. No run calls it, so editing it makes nothing stale.
    verdict = "right" if is_correct(guess, word) else f"wrong, it was {word}"
    return f"{guess}: {verdict}"
