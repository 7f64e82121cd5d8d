"""Twenty questions in sparse hypothesis spaces (Perfors and Navarro, 2009)."""
