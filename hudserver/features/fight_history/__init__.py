"""Folds the events of one fight into a single entry of a sheet's history.

Any game with fights uses it. It registers a group of events for the pages.
"""
