"""Builds a large index of small records, as a program does that loads its data."""
import sys


class Record:
    def __init__(self, number: int) -> None:
        self.number = number
        self.tags = [number % 7, number % 11]
        self.links = {"next": [number + 1]}


index = {number: Record(number) for number in range(int(sys.argv[1]))}
print(len(index))
