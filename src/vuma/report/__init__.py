"""What a run shows: the replication table, the manuscript tables and the report page."""
