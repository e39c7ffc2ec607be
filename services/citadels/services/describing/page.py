"""The API reference as a page of the site."""

import re
from pathlib import Path

from markdown_it import MarkdownIt

from citadels.services.describing.openapi import INTRODUCTION
from citadels.services.describing.reference import reference

STYLE = Path(__file__).with_name("page.css")
_HEAD = """\
<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>The Citadels API</title>
<link rel="icon" href="icon.svg">
<link rel="stylesheet" href="api.css">
"""
_TOP = f"""\
# The Citadels API

{INTRODUCTION}
Try [the newest games](citadels.v1.LobbyService/ListGames?pageSize=3). Tools can read
[openapi.json](openapi.json). The same calls are served over gRPC, gRPC-Web and Connect.

"""


def reference_page() -> str:
    html = MarkdownIt().enable("table").render(_TOP + reference())
    return _HEAD + re.sub(r"<(h[34])>(\w+)", _with_anchor, html)


def _with_anchor(heading: re.Match[str]) -> str:
    tag, name = heading.groups()
    return f'<{tag} id="{name.lower()}">{name}'
