"""Dice notation, rolls and formulas. Pure: whoever calls brings the randomness."""
