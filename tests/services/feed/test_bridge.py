"""The example of a bridge."""

import re
import subprocess
import sys
from contextlib import contextmanager

from tests.examples.pages import ROOT
from tests.services.events import fetch
from tests.services.stages import RATED, resigned
from tests.waiting import until


@contextmanager
def bridge(site, news):
    with subprocess.Popen(
        [sys.executable, ROOT / "clients/examples/python/bridge.py", site, news]
    ) as process:
        try:
            yield
        finally:
            process.kill()


async def test_it_announces_each_game_once_through_its_own_crash_and_the_servers(node, tmp_path):
    news, games = tmp_path / "news.txt", []
    news.touch()

    async def all_announced():
        await until(lambda: games[-1] in news.read_text())

    async with node() as anyone:
        site = anyone.node.http_url
        ann, ben = await anyone.player("Ann"), await anyone.player("Ben")
        with bridge(site, news):
            games.append(await resigned(ann, ben, **RATED))
            await all_announced()
        games.append(await resigned(ann, ben, **RATED))
    with bridge(site, news):
        async with node(http_port=int(site.rpartition(":")[2])) as anyone:
            games.append(await resigned(ann.at(anyone), ben.at(anyone), **RATED))
            await all_announced()
            lines = news.read_text().splitlines()
            assert (await fetch(lines[-1].split()[-1])).body.startswith(b"\x89PNG")
    assert [re.search(r"/game/(\w+)", line)[1] for line in lines] == games
    assert all(re.search(r" Ann won\..* Ben -\d+\. ", line) for line in lines)
