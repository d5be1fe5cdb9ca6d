"""House rules on top of any shipped game."""

from hudserver.services.house_rules import revisions


def apply(table, game, rules="", **options):
    return table.run(lambda played: revisions.apply(played, f'extends = "{game}"\n{rules}', **options))
