"""Spots dice and modifiers among other words. A roll cannot be taken back, so they must not pass for a comment."""

import re

from hudserver.dice.limits import BadDice

# One character for one, so that a position in the plain text is the same position in the typed line.
_PLAIN = {code: ord(chr(code - 0xFEE0).lower()) for code in range(0xFF01, 0xFF5F)}
_PLAIN |= {code: code + 32 for code in range(ord("A"), ord("Z") + 1)}
_PLAIN |= str.maketrans("−‐‑‒–—﹣➖﹢➕×✕✖÷⩾⩽≧≦", "--------++***/≥≤≥≤")

_QUOTED = re.compile(r"""\x02[^\x02]*\x02|"[^"]*"|[“„][^“”]*[”“]|(?<!\w)['‘][^'‘’]*['’](?!\w)""")
_LINK = re.compile(r"\b[a-z]++://\S+|\b[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\b")
_NUMBER = r"\d++(?!(?:st|nd|rd|th)\b)"
# Each with what to do about it.
_KINDS = [
    (
        "dice",
        r"(?<![^\W\dx])(?<!\d)(?:\d*+d(?:\d++|%)|\d++df\b|\d++ d \d++|\d++ ?dice\b(?= ?$))\S*|\)d[\d%f(]\S*",
        "Join dice with +, as in 3d6+2d8",
    ),
    (
        "a modifier",
        rf"\+ ?\(?{_NUMBER}|(?<![\w-])- ?\(?{_NUMBER}|(?<=[^\W\d]{{3}})-\d++$|(?<![\w+])\+[^\W\d]\w*"
        r"|\b(?:plus|minus|times|divided by|(?:mod|modifier|bonus|penalty)(?: of|:)?) \d++|[±⁺⁻] ?\S+",
        "Put it straight after what is rolled, as in 1d20+5",
    ),
    (
        "arithmetic",
        r"(?<![\w*/])(?:\*++|/|\^) ?\d++|^[-*/ (]*+[^\W\d]++[*/]\d++|(?<!\w)(?:x ?\d++|\d++[x#]|\d++ times)(?!\w)",
        "Multiply as in 2d6*3, or repeat as in 3x 2d6",
    ),
    (
        "a comparison",
        r"(?<!-)(?:[<>≥≤]=?|=[<>]|^!?=++) ?-?\d++",
        "Put it straight after the dice, as in 6d10>=8",
    ),
    (
        "advantage",
        r"(?<![\w'’-])(?:(?:dis)?adv|(?:dis)?advantage(?! of\b)|dis(?=\W*$))(?![\w'’-])"
        r"|^(?:dis-? ?)?adv(?!anc|ent|ers|ert|ic|is|oc|antage(?: of|ous))\w*+|^disad\w*+",
        "Put it straight after the dice, as in 1d20+5 adv",
    ),
    (
        "more notation",
        r"(?<!\w)(?:k[hl]\d*+|(?:d[hl]|ro|rr|min|max|mi|ma|cs|cf)\d++)(?!\w)|^(?:[kfrebwt]\d++(?!\w)|!++)"
        r"|\b(?:keep|drop) (?:the )?(?:\d++ )?(?:high|low|highest|lowest|best|worst)\b(?= ?(?:\d|$|di[ec]))"
        r"|(?<!\w)(?=[a-z!<>=]++\d)(?:(?:k[hl]?|d[hlf]?|ro|f(?=[<>=])|!)[<>=]*+\d++){2,}(?!\w)|^f[<>=]\d++"
        r"|^(?:keep|drop|reroll|best|worst|explode) \d\w*|^(?:explode|exploding)$",
        "Write it as in 4d6kh3, 4d6dl1, 3d6! or 2d6ro1",
    ),
]
_PATTERNS = [(kind, re.compile(pattern), advice) for kind, pattern, advice in _KINDS]


def plain(text: str) -> str:
    """In lower case, with ordinary digits and signs."""
    return text.translate(_PLAIN)


def find(text: str) -> tuple[str, str, str] | None:
    """The first thing outside quotes that looks like part of a roll: itself, its kind, and advice."""
    bare = " ".join(_LINK.sub("…", _QUOTED.sub("…", plain(text))).split())
    for kind, pattern, advice in _PATTERNS:
        if found := pattern.search(bare):
            return found[0][:20], kind, advice
    return None


def refuse_in_comment(comment: str, advice: str = "") -> None:
    """`advice` replaces the usual advice, which is for typed dice."""
    if comment and (found := find(comment)):
        raise BadDice(
            f'"{found[0]}" looks like {found[1]}. {advice or found[2]}, or put the comment in quotes.'
        )
