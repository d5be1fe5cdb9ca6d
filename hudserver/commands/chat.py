"""The last step before text reaches a viewer, where it could otherwise act instead of being read.

Each trigger is swapped for a character that looks the same, so the text stays legible.
"""

import re

from hudserver.text import INVISIBLE, one_line

_TRIGGERS = re.compile(
    rf"""
      ://                                       # a link, plain or disguised
    | @                                         # an RLV command, or an e-mail link
    | (?<=www)\. | \.(?=com|net|edu|org)        # a link without a scheme
    | <(?=\ ?/?\ ?(?:nolink|icon))              # viewer markup
    | ^/(?=me)                                  # an emote
    | [\#＃﹟♯⋕](?=(?:{INVISIBLE}*\w){{6}})       # a receipt
    """,
    re.IGNORECASE | re.VERBOSE,
)
# The stand-in for # is not a look-alike: a forged receipt should not pass at a glance.
_STAND_INS = {"://": ":∕∕", "@": "＠", ".": "․", "<": "‹", "/": "∕"} | dict.fromkeys("#＃﹟♯⋕", "№")


def defused(text: str) -> str:
    return _TRIGGERS.sub(lambda trigger: _STAND_INS[trigger[0]], one_line(text))
