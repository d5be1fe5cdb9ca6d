"""Forms that are generated from the typed specs of a ruleset."""
