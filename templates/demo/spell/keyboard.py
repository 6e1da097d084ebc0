"""Which keys lie side by side."""

ROWS = ["qwertyuiop", "asdfghjkl", "zxcvbnm"]


def neighbours(key):
    row = next(row for row in ROWS if key in row)
    at = row.index(key)
    return row[max(at - 1, 0) : at] + row[at + 1 : at + 2]
