"""Classes of English words that the features ask about. All are in lower case."""

import enum
import re

from rhetoric.text.normalising import DIVIDING_MARK


def words_in(listing: str) -> frozenset[str]:
    return frozenset(listing.split())


# The Snowball project's English stop list (BSD licence) with "mr" and "mrs", as in the paper. Its
# contractions are left out, since they are two tokens here.
_SNOWBALL = words_in("""
    i me my myself we our ours ourselves you your yours yourself yourselves he him his himself she her hers
    herself it its itself they them their theirs themselves what which who whom this that these those am is
    are was were be been being have has had having do does did doing would should could ought a an the and
    but if or because as until while of at by for with about against between into through during before after
    above below to from up down in out on off over under again further then once here there when where why
    how all any both each few more most other some such no nor not only own same so than too very
    mr mrs mr. mrs. n't 's 're 've 'm 'd
""")
# Snowball's file also lists these, as comments. The feature values that the authors published count them in.
STOP_WORDS = _SNOWBALL | words_in("""
    us will shall can may might must ca wo sha 'll one every least less many now ever never say says said also
    get go goes just made make put see seen whether like well back even still way take since another however
    two three four five first second new old high long
""")
PERSONAL_PRONOUNS = words_in("i me we us you he him she her they them thou thee ye")
POSSESSIVES = words_in("my our your his its their thy")
# Words that hold a clause together and almost never carry a figure.
GLUE = POSSESSIVES | words_in("""
    a an the and but or nor if as than that which who whom whose of to it this these those so not no
    because while when where what there then mr mrs mr. mrs. dr. sir very also yet o oh
""")
AUXILIARIES = words_in("""
    be am is are was were been being have has had having do does did will would shall should can could may
    might must ca wo sha 's 're 've 'm 'd 'll
    hath hast hadst doth dost didst shalt wilt canst wouldst shouldst couldst mayst wast wert tis twas
""")
PREPOSITIONS = words_in("""
    at by for with without within about against between into onto through during before after above below
    from up down in out on off over under upon unto
""")
FUNCTION_WORDS = _SNOWBALL | PERSONAL_PRONOUNS | GLUE | AUXILIARIES | PREPOSITIONS
HARD_MARKS = words_in(": . ; * ? ! ( )")
SENTENCE_ENDS = words_in(". ? !")
PAUSES = HARD_MARKS | words_in(', -- ... "')
CONJUNCTIONS = words_in("and as because for yet nor so or but")
CONTRASTS = words_in("but yet not n't rather instead than whereas while nor never though although")
CLAUSE_LINKS = CONTRASTS - {"not", "n't"} | words_in("and or as because so if when unless until till")
NEGATIONS = words_in("no not n't never nothing")


class Kind(enum.IntFlag):
    """What a token is, judged from its spelling alone."""

    WORD = enum.auto()
    CONTENT = enum.auto()
    STOP = enum.auto()
    PRONOUN = enum.auto()
    GLUE = enum.auto()
    AUXILIARY = enum.auto()
    PREPOSITION = enum.auto()
    NUMBER = enum.auto()
    CAPITAL = enum.auto()
    HARD_MARK = enum.auto()
    SENTENCE_END = enum.auto()
    PAUSE = enum.auto()
    COMMA = enum.auto()
    QUOTE = enum.auto()
    CONJUNCTION = enum.auto()
    AND_OR = enum.auto()
    CONTRAST = enum.auto()
    CLAUSE_LINK = enum.auto()
    NEGATION = enum.auto()
    TO = enum.auto()
    INTO = enum.auto()
    FROM = enum.auto()
    ARTICLE = enum.auto()
    # These come from the token's place: the first of a paragraph or of a line of verse, a stage direction,
    # and the padding beyond the text.
    PARAGRAPH_START = enum.auto()
    LINE_START = enum.auto()
    DIRECTION = enum.auto()
    OUTSIDE = enum.auto()


_CLASSES = {
    Kind.STOP: STOP_WORDS,
    Kind.PRONOUN: PERSONAL_PRONOUNS,
    Kind.GLUE: GLUE,
    Kind.AUXILIARY: AUXILIARIES,
    Kind.PREPOSITION: PREPOSITIONS,
    Kind.HARD_MARK: HARD_MARKS,
    Kind.SENTENCE_END: SENTENCE_ENDS,
    Kind.PAUSE: PAUSES,
    Kind.COMMA: {","},
    Kind.QUOTE: {'"'},
    Kind.CONJUNCTION: CONJUNCTIONS,
    Kind.AND_OR: {"and", "or", "nor", "&"},
    Kind.CONTRAST: CONTRASTS,
    Kind.CLAUSE_LINK: CLAUSE_LINKS,
    Kind.NEGATION: NEGATIONS,
    Kind.OUTSIDE: {DIVIDING_MARK},
    Kind.TO: {"to"},
    Kind.INTO: {"into"},
    Kind.FROM: {"from"},
    Kind.ARTICLE: POSSESSIVES | {"a", "an", "the"},
}
_LISTED = {
    word: sum(kind.value for kind, words in _CLASSES.items() if word in words)
    for word in frozenset().union(*_CLASSES.values())
}
_WORD, _CONTENT, _NUMBER, _CAPITAL = map(int, (Kind.WORD, Kind.CONTENT, Kind.NUMBER, Kind.CAPITAL))
# Figures, initials and the capital Roman numerals of headings and lists.
_NUMERAL = re.compile(r".*\d.*|[^\WaAIiO]\.?|[IVXL]{2,}")


def kinds_of(token: str, modern: str) -> int:
    """The `Kind` flags of a token, given also in lower case and today's spelling."""
    kinds = _LISTED.get(modern, 0)
    if not token[:1].isalnum():
        return kinds
    if _NUMERAL.fullmatch(token):
        kinds |= _NUMBER
    elif modern not in FUNCTION_WORDS:
        kinds |= _CONTENT | (_CAPITAL if token[0].isupper() else 0)
    return kinds | _WORD
