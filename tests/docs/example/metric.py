def accuracy(margins):
    return sum((margin > 0) == label for margin, label in margins) / len(margins)


def plot(margins):
    print(margins)
