"""Builders of invented responses, in the shapes that survey tools export."""

import csv
import io
import json


def as_text(*rows):
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue()


def qualtrics(columns, *rows, import_ids=True):
    columns = {
        "StartDate": "Start Date",
        "IPAddress": "IP Address",
        "RecipientEmail": "Recipient Email",
        "Status": "Response Type",
        "Finished": "Finished",
        "ResponseId": "Response ID",
    } | columns
    ids = [[json.dumps({"ImportId": tag}) for tag in columns]] * import_ids
    person = ["2031-05-06 09:00:00", "198.51.100.7", "ada@quill.example"]
    return as_text(columns, columns.values(), *ids, *(person + row.split(",") for row in rows))


def jspsych(*screens, extra=("subject",)):
    header = ["trial_type", "trial_index", "response", *extra]
    rows = [
        [kind, index, r if isinstance(r, str) else json.dumps(r), *rest]
        for kind, index, r, *rest in screens
    ]
    return as_text(header, *rows)


WIDE = "id,drink,gurgle,hula\n"
ASKED = ("drink", "gurgle", "hula")
GRID = {"Q4_1": "Order them - Hula", "Q4_2": "Order them - Drink", "Q4_3": "Order them - Gurgle"}
