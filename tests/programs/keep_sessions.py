"""Keeps every session. Taking them apart at exit is a large part of the run."""


class Session:
    def __init__(self, number):
        self.me = self
        self.data = {"numbers": [number]}


kept = {}
for number in range(930_000):
    kept[number] = Session(number)
