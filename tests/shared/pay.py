"""Switching pay on, and having avatars earn it through the real script.

start_paying(table)                     # 10 for an hour in company in the tests' region
roleplay(sim, [ann, bob], minutes=66)   # they stroll about; anyone else who wears a HUD stands idle
"""

from hudserver.features.pay.service import plan

REGION = "Test Region"
# Time counts from the first sync at which both have been seen to move, so an hour's pay takes a little longer.
AN_HOURS_PAY_MINUTES = 66


def start_paying(table, **rates):
    table.set(pay=True)
    rates = {"regions": [REGION], "amount": 10, "weekly_cap": 100} | rates
    table.run(lambda game: plan.set_rates(game, rates))


def roleplay(sim, avatars, minutes=AN_HOURS_PAY_MINUTES):
    """Every HUD in the region syncs on its own heartbeat, while these avatars walk up and down."""
    starts = [each.position for each in avatars]
    for minute in range(minutes):
        for avatar, (x, y, z) in zip(avatars, starts, strict=True):
            avatar.position = (x, y + 3 * (minute % 3), z)
        for _ in range(6):
            sim.table.wait(10)
            sim.region.run(10)
    for avatar, start in zip(avatars, starts, strict=True):
        avatar.position = start
