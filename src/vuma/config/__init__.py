"""What config.yaml may hold, one module per stage."""
