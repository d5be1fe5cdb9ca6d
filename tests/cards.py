"""Insilico notecards, filled in as players do."""

NEW = """\
My character sheet
--------------------------------------------------------------

║║▌█ Vesper Kade ▌█║║

Rank: (your corporate rank)
Faction AGIS (a corporation or none)
Division: Research
DOB: 12 March 2460 (the current year is 2484)
Race: Human
Gender: F
Serial: AGFH60-1234 (from corp letters and so on) Example UBMH12-0001
------ Attributes ------------------------ *
Intelligence: 30
Perception: 20
Endurance: 20
Agility: 25
Strength: 15
Charisma: 10
You have points to spend here
------ Skills ------------------------------- **
Knowledge...............55% (int+per)
Medical....................55% (int+agi)
Science....................00% (int+end)
Hacking..........60%
Sneaking (Subterfuge): 45%, Dodge 40%

------ Secondary -------------------------
Initiative: (per+agi)
Luck:(intuition -10%)
Credits:1,500c
Prestige: (accrued later)
Recovery: a die an hour
Health: 35/40
Mental: endurance+intelligence (too much is deadly)
------ Backgrounds -------------
(you may choose some)
Positive: Ex-soldier, Well connected
Debts (negative)
Certifications: Medical licence
----- Equipment -----------------
Example weapon (Pistol) with its numbers
------ Reputation -----------------
AGIS: 10%
------ Achievements-----------------
------ Dossier --------------------
(the back story goes here)
Born in the stacks.

Skills
kept her alive.
--------------------------------------------------------------
"""

VETERAN = (
    NEW.replace("Credits:1,500c", "Credits: 12,340c\nKarma: 7")
    .replace("Prestige: (accrued later)", "Prestige: 450")
    .replace("Hacking..........60%", "Hacking..........75%\nTech....70%")
    .replace("(your corporate rank)", "Manager")
    .replace("Debts (negative)", "Debts (negative, Dodge +5)")
    .replace(
        "----- Equipment -----------------", "-- Equipment --\nBullet proof vest\nToolkit\n3 medkits\nJetpack"
    )
    .replace("------ Achievements-----------------", "ACHIEVEMENTS:\n- Saved <b>Level 9</b>")
)
