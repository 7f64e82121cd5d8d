"""Norms for the usefulness of a question, each defined once."""
