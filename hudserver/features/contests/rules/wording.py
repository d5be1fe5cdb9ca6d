"""The sentences of contests and roll-offs. Every game has those, so there is no table to switch on."""

from hudserver.rules.wording import Phrase

CONTEST = Phrase("contest", "{first} contests {second}{comment}. {first_roll}. {second_roll}. {outcome}")
CONTEST_ROLL = Phrase("contest_roll", "{name} rolls {test}: {result}")
CONTEST_TOTAL = Phrase("contest_total", "{die} {added} = {total}")
CONTEST_TIES = Phrase("contest_ties", "Tied and rolled again: {ties}")
CONTEST_WON = Phrase("contest_won", "{name} wins")
CONTEST_DEADLOCK = Phrase("contest_deadlock", "Deadlock, until another action breaks it")
ROLL_OFF = Phrase("roll_off", "{first} and {second} roll off on {dice}{comment}: {rolls}. {outcome}")
ROLL_OFF_PAIR = Phrase("roll_off_pair", "{first} to {second}")
