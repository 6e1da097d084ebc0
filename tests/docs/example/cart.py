def total(prices):
    return sum(prices)


def refund(price):
    return -price
