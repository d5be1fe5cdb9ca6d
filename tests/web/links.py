"""Reading links off a page."""

import re


def link(response, label):
    return re.search(f'href="([^"]+)">{label}', response.text)[1]
