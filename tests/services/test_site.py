"""The site's name, address and pages."""

import re

import ifaddr
import pytest

from citadels.cli.errors import CommandError
from citadels.cli.operating.site import checked_site_pages, checked_site_url
from citadels.services.node.running import Node
from citadels.services.node.settings import Settings
from citadels.services.site import feature
from citadels.services.site.pages import read_pages
from tests.waiting import until


async def test_a_site_has_the_operators_name_and_address_or_else_its_own(node, anyone):
    plain = (await anyone.GetSite()).site
    assert (plain.name, plain.url, plain.url_is_guessed) == ("Citadels", anyone.node.http_url, True)
    async with node(site_name="Le Donjon", site_url="https://example.org/club") as club:
        site = (await club.GetSite()).site
    assert (site.name, site.url) == ("Le Donjon", "https://example.org/club")
    assert not site.url_is_guessed


def test_a_node_on_every_address_gives_out_one_that_a_friend_can_open(monkeypatch):
    addresses = {
        "lo": "127.0.0.1",
        "docker0": "172.17.0.1",
        "en1": "169.254.0.9",
        "wl0": "10.0.0.7",
    }
    adapters = [ifaddr.Adapter(n, n, [ifaddr.IP(ip, 8, n)]) for n, ip in addresses.items()]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    node = Node.at(Settings("", host="0.0.0.0"), 50051, 8080, lambda: True)
    assert (node.address, node.http_url) == ("127.0.0.1:50051", "http://127.0.0.1:8080")
    assert node.site_url == "http://10.0.0.7:8080"


def test_a_site_url_is_taken_as_copied_or_refused():
    for typed in "https://example.org", " https://example.org/ ", "https://example.org/#/watch":
        assert checked_site_url(typed) == "https://example.org"
    for typed in "example.org", "ftp://example.org", "https://a:b@c", "http://a:x", "http://a\nb":
        with pytest.raises(CommandError, match="like https"):
            checked_site_url(typed)


async def test_the_operators_pages_are_safe_text_in_the_readers_language(
    node, tmp_path, monkeypatch
):
    monkeypatch.setattr(feature, "READ_SECONDS", 0.02)
    (tmp_path / "Rules.md").write_text(
        "# Be *kind*\n<script>x</script>"
        " [a](javascript:x) ![b](http://b.test/) [c](mailto:c@c.test)"
    )
    (tmp_path / "rules.fr.md").write_text("Soyez aimables")
    async with node(site_pages=tmp_path) as anyone:
        privacy, rules = (await anyone.GetSite()).site.pages
        assert (privacy.title, rules.id, rules.title) == ("Privacy", "rules", "Be kind")
        assert re.findall(r"<(\w+)", rules.html) == ["p", "a", "a"]
        assert re.findall('href="(.*?)"', rules.html) == ["http://b.test/", "mailto:c@c.test"]
        french = (await anyone.GetSite(language="fr-CA")).site.pages
        assert (french[0].title, french[1].markdown) == ("Confidentialité", "Soyez aimables")

        async def notice():
            return (await anyone.GetSite()).site.notice.html

        (tmp_path / "privacy.md").write_text("Ours")
        (tmp_path / "notice.md").write_text("Closed on **Monday**")
        assert await until(notice) == "<p>Closed on <strong>Monday</strong></p>\n"
        assert (await anyone.GetSite(language="fr")).site.pages[0].markdown == "Ours"


def test_a_page_reads_the_same_however_it_was_saved(tmp_path):
    text = "# Règles\n\n- 小明\n- Zoë\n"
    saved = {
        "plain.md": text.encode(),
        "Notepad.MD.txt": text.replace("\n", "\r\n").encode("utf-16"),
    }
    saved["mac.markdown"] = text.replace("\n", "\r").replace(" ", "\xa0").encode("utf-8-sig")
    for name, content in (
        saved | {"._plain.md": b"\0", "plain.md~": b"x", "empty.md": b"\n"}
    ).items():
        (tmp_path / name).write_bytes(content)
    pages = [page[""] for page in read_pages(tmp_path).values()]
    assert sorted(page.id for page in pages) == ["mac", "notepad", "plain"]
    assert {(page.title, page.markdown) for page in pages} == {("Règles", text.strip())}


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("rules.md", "Règles".encode("cp1252"), "not in UTF-8"),
        ("rules.md", "Rules".encode("utf-16-le"), "not plain text"),
        ("rules.md", rb"{\rtf1 Rules}", "not plain text"),
        ("rules.md", b"x" * 50_001, "over 50 kB"),
        ("rules.de.md", b"Regeln", "language other than"),
    ],
    ids=range(5),
)
def test_a_page_that_cannot_be_read_is_refused_with_its_cause(tmp_path, name, content, cause):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(CommandError, match=f"{name}.*{cause}"):
        checked_site_pages(tmp_path)
