"""Builds an index of where each word occurs, then queries it. It makes no reference cycles."""
import random


class Posting:
    def __init__(self, page: int, line: int) -> None:
        self.page = page
        self.line = line


def main() -> None:
    rng = random.Random(1)
    words = [f"word{number}" for number in range(20_000)]
    index: dict[str, list[Posting]] = {}
    for page in range(1_200):
        for line, word in enumerate(rng.choices(words, k=400)):
            index.setdefault(word, []).append(Posting(page, line))
    print(len({posting.page for posting in index["word7"]}), "pages mention word7")


if __name__ == "__main__":
    main()
