"""Write repetition/resources/openings.txt:  python scripts/make_openings.py PATH/TO/cmudict.dict"""

import sys
import textwrap
from collections import Counter, defaultdict
from itertools import groupby
from pathlib import Path

from repetition.sounds import OPENINGS, VOWEL
from rhetoric.text.dictionary import is_english_word

CREDIT = """# Derived from the CMU Pronouncing Dictionary, copyright 1993-2015 Carnegie Mellon University,
# under the licence in CMUDICT-LICENSE.
# A line: a first sound, 1 if the first syllable is stressed, and beginnings of words.
"""


def beginnings(words, depth, inherited):
    """Each beginning whose commonest answer differs from that of the beginning one letter shorter."""
    for beginning, group in groupby(words, lambda entry: entry[0][:depth]):
        own = list(group)
        answers = Counter(answer for _, answer in own)
        answer = max(answers, key=lambda one: (answers[one], one == inherited))
        if answer != inherited:
            yield answer, beginning
        if len(answers) > 1:
            yield from beginnings(own, depth + 1, answer)


def main():
    words = {}
    for line in Path(sys.argv[1]).read_text("utf-8").splitlines():
        word, *phones = line.partition("#")[0].split()
        vowels = [phone for phone in phones if phone[-1].isdigit()]
        if word.isalpha() and vowels and is_english_word(word):
            words[f"{word}."] = (
                (VOWEL, 0) if phones[0] == vowels[0] else (phones[0], int(vowels[0][-1] != "0"))
            )
    table = defaultdict(list)
    for answer, beginning in beginnings(sorted(words.items()), 1, None):
        table[answer].append(beginning)
    lines = [
        f"{sound} {stress} {line}\n"
        for (sound, stress), own in sorted(table.items())
        for line in textwrap.wrap(" ".join(own), 100)
    ]
    OPENINGS.write_text(CREDIT + "".join(lines), "utf-8")


if __name__ == "__main__":
    main()
