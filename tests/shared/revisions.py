"""Applying house rules to an Insilico table."""

from hudserver.services.house_rules import revisions


def apply(table, rules="", **options):
    return table.run(lambda game: revisions.apply(game, f'extends = "insilico"\n{rules}\n', **options))


def roll_back(table, number, **options):
    return table.run(lambda game: revisions.roll_back(game, number, **options))
