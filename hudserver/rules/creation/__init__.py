"""Making a character by the rules: a draft of plain choices, read by a ruleset's steps in order."""
