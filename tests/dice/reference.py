"""Random rolls, each as text and as a plain function that rolls it. Nothing here uses the product's code."""

import math
import operator
from collections import Counter
from fractions import Fraction

VALUES = {"rank": 2, "target.agility": -3}
SIGNS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt, "=": operator.eq}
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}


def comparison(random, faces):
    """One that some faces meet, and some do not."""
    while True:
        sign, target = random.choice(list(SIGNS)), random.choice(faces)
        met = {face for face in faces if SIGNS[sign](face, target)}
        if 0 < len(met) < len(faces):
            return f"{sign}{target}", met


def throw(random, most, explosions, edge=0):
    count, sides = random.randint(1, most), random.choice([*range(2, most + 2), "F"])
    faces = [-1, 0, 1] if sides == "F" else list(range(1, sides + 1))
    text = f"{random.choice([count, f'(rank+{count}-2)'])}d{sides}"
    rerolls, explodes, wins, losses, mode, number = set(), set(), None, set(), None, 0
    if random.random() < 0.25:
        written, rerolls = comparison(random, faces)
        text += f"ro{written}"
    if random.random() < 0.35:
        written, explodes = comparison(random, faces)
        text += f"!{written}"
    if count > 1 and random.random() < 0.4:
        mode, number = random.choice(["kh", "kl", "dh", "dl"]), random.randint(1, count - 1)
        text += f"{mode}{number}"
    if random.random() < 0.3:
        written, wins = comparison(random, faces)
        text += written
        if random.random() < 0.5:
            written, losses = comparison(random, faces)
            text += f"f{written}"

    def score(shown):
        return sum(shown) if wins is None else sum((face in wins) - (face in losses) for face in shown)

    def roll(die):
        def one():
            face = faces[die(len(faces)) - 1]
            return faces[die(len(faces)) - 1] if face in rerolls else face

        runs = []
        for _ in range(count + abs(edge)):
            runs.append([one()])
            while runs[-1][-1] in explodes and len(runs[-1]) <= explosions:
                runs[-1].append(one())
        if edge and not mode:
            runs.remove((min if edge > 0 else max)(runs, key=score))
        pool = sorted(face for run in runs for face in run)
        if edge and mode:
            pool.pop(0 if edge > 0 else -1)
        return score(
            {"kh": pool[-number:], "kl": pool[:number], "dh": pool[:-number], "dl": pool[number:]}.get(
                mode, pool
            )
        )

    return f"({text})" if wins else text, roll


def expression(random, depth, most, explosions, edge=0):
    """It always starts with dice, which are the ones that have the `edge`."""
    if depth == 0:
        return throw(random, most, explosions, edge)
    text, left = expression(random, depth - 1, most, explosions, edge)
    name, number = random.choice(list(VALUES)), random.randint(1, 5)
    other, right = random.choice(
        [(name, lambda _: VALUES[name]), (str(number), lambda _: number), throw(random, most, explosions)]
    )
    first, second = random.choices(list(ARITHMETIC), k=2)

    def three(die):
        a, b = left(die), right(die)
        if second == "*":
            return ARITHMETIC[first](a, b * number)
        return ARITHMETIC[second](ARITHMETIC[first](a, b), number)

    return random.choice(
        [
            (f"({text}) {first} {other}{second}{number}", three),
            (f"({text})[some label]{first}{other}", lambda die: ARITHMETIC[first](left(die), right(die))),
            (f"({text}) / {number}", lambda die: Fraction(left(die), number)),
            (f"({text}) % {number}", lambda die: left(die) % number),
            (f"-({text})", lambda die: -left(die)),
            (f"max({text}, {other})", lambda die: max(left(die), right(die))),
            (f"abs({text})", lambda die: abs(left(die))),
            (f"ceil(({text})*0.5)", lambda die: math.ceil(Fraction(left(die), 2))),
        ]
    )


def whole_roll(random, depth, most, explosions):
    edge, repeats = random.choice([0, 0, 1, -1]), random.choice([1, 1, 1, 2])
    text, roll = expression(random, depth, most, explosions, edge)
    text = f"{f'{repeats}x ' * (repeats > 1)}{text}{['', ' adv', ' dis'][edge]}"
    return random.choice([text, text.upper()]), lambda die: sum(math.floor(roll(die)) for _ in range(repeats))


def chances(roll, most_throws):
    """The chance of each total, from trying every way that the dice can fall. None if there are too many."""
    found, waiting = Counter(), [[]]
    for _ in range(most_throws):
        path, sizes = waiting.pop(), []

        def die(sides, path=path, sizes=sizes):
            if len(sizes) == len(path):
                waiting.extend([*path, face] for face in range(2, sides + 1))
                path.append(1)
            sizes.append(sides)
            return path[len(sizes) - 1]

        total = roll(die)
        found[total] += Fraction(1, math.prod(sizes))
        if not waiting:
            return found
    return None
