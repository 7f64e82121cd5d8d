"""The online experiment as a web page."""
