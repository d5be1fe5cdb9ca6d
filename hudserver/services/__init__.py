"""Use cases: check permission, load, apply the rules, record. Every way in comes through here."""
