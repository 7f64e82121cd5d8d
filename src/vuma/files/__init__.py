"""Readers and writers, and the messages for bad files."""
