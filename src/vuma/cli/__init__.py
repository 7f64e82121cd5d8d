"""The `vuma` command."""
