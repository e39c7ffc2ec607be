"""The code that a page of the docs shows."""

import re
from pathlib import Path

ROOT = Path(__file__).parents[2]


def blocks(page, language, server):
    """The page's code blocks in that language, aimed at the test's server."""
    text = (ROOT / page).read_text()
    text = text.replace("localhost:50051", server.address)
    text = text.replace("http://localhost:8080", server.http_url)
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.M | re.S)
