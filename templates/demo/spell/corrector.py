"""Guesses the word that a typo was meant to be."""

from collections import defaultdict

from spell.keyboard import neighbours

# How likely a slip is, next to hitting a neighbouring key.
FAR_KEY = 0.01
OTHER_SLIP = 0.5


def shortened(word):
    """The word itself, and the word with each letter left out."""
    return [word] + [word[:at] + word[at + 1 :] for at in range(len(word))]


def slip_likelihood(typo, word):
    if len(typo) < len(word) or sorted(typo) == sorted(word):
        return OTHER_SLIP
    wrong = [(hit, meant) for hit, meant in zip(typo, word) if hit != meant]
    if len(typo) == len(word) and len(wrong) == 1:
        hit, meant = wrong[0]
        if hit in neighbours(meant):
            return 1.0
    return FAR_KEY


class Corrector:
    def __init__(self, counts, smoothing=1.0):
        self.counts = counts
        self.smoothing = smoothing
        self.index = defaultdict(set)
        for word in counts:
            for form in shortened(word):
                self.index[form].add(word)

    def candidates(self, typo):
        return sorted({word for form in shortened(typo) for word in self.index[form]})

    def plain(self, typo):
        return self.candidates(typo)[0]

    def frequency(self, typo):
        return max(self.candidates(typo), key=self.counts.get)

    def keyboard(self, typo):
        def weight(word):
            return (self.counts[word] + self.smoothing) * slip_likelihood(typo, word)

        return max(self.candidates(typo), key=weight)
