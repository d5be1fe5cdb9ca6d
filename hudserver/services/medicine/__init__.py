"""Harm, healing and surgery."""
