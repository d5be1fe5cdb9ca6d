"""Words that stand beside numbers on the sheet, such as “Average” for 5.

FSRPG uses it. It registers the mechanic `rank_words`.
"""
