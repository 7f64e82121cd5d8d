"""What every rule of the workflow shares: its recipe, and the way its job runs."""
