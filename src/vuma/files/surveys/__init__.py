"""Reading responses: propose every way to read a table, verify each, and take the one that holds.

`sources` finds the files and `tools` undoes what each tool adds. `layouts` proposes where the
responses could be, `people` who gave them, `trials` reads a proposal, and `verify` decides.
"""
