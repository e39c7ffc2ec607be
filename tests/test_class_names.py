import re
from collections import Counter
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_two_classes_have_one_name():
    names = Counter(
        name
        for folder in ("engine", "eventstore", "services", "clients/python", "cli")
        for path in (ROOT / folder).rglob("*.py")
        for name in re.findall(r"^class ([A-Z]\w*)", path.read_text(), re.MULTILINE)
    )
    assert names["Game"]
    assert [name for name, count in names.items() if count > 1] == []
