"""What the report says about each stage: its findings, tables and figures."""
