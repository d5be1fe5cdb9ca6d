"""Use cases: check permission, load, apply the rules, record. Chat, pages and the API all come through here."""
