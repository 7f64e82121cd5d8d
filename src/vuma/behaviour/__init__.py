"""How people respond. Nothing here knows of files, or of the tables of results."""
