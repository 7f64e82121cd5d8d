"""The steps from a file of responses to `vuma.files.responses.read_responses`."""
