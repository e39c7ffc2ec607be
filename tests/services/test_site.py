"""The site's name, address and pages."""

import ifaddr
import pytest

from citadels.cli.errors import CommandError
from citadels.cli.operating.site import checked_site_url
from citadels.services.node.running import Node
from citadels.services.node.settings import Settings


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
