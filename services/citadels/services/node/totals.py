"""Adds up the metrics of several workers."""

from collections.abc import Callable, Iterable
from operator import add

from prometheus_client import Metric, generate_latest
from prometheus_client.parser import text_string_to_metric_families
from prometheus_client.registry import Collector
from prometheus_client.samples import Sample

# Every worker reports these of the same thing, so a sum would mean nothing.
_NOT_ADDED: dict[str, Callable[[float, float], float]] = {
    "citadels_backup_age_seconds": max,
    "citadels_database_bytes": max,
    "citadels_database_up": min,
    "citadels_job_lag_seconds": max,
    "citadels_projection_lag": max,
    "process_start_time_seconds": min,
    "python_info": max,
}


def totals(texts: Iterable[bytes]) -> bytes:
    """Several processes' metrics as one's. All are in Prometheus's text format."""
    return generate_latest(_Totals(family for text in texts for family in _families(text)))


def counts(text: bytes) -> bytes:
    """Only the metrics that must not fall when their process ends."""
    return generate_latest(_Totals(family for family in _families(text) if family.type != "gauge"))


def _families(text: bytes) -> Iterable[Metric]:
    return text_string_to_metric_families(text.decode())


class _Totals(Collector):
    def __init__(self, families: Iterable[Metric]) -> None:
        self._alike: dict[str, list[Metric]] = {}
        for family in families:
            self._alike.setdefault(family.name, []).append(family)

    def collect(self) -> Iterable[Metric]:
        for name, families in self._alike.items():
            combine = min if name.endswith("_created") else _NOT_ADDED.get(name, add)
            samples: dict[object, Sample] = {}
            for sample in (sample for family in families for sample in family.samples):
                key = sample.name, frozenset(sample.labels.items())
                value = (
                    combine(samples[key].value, sample.value) if key in samples else sample.value
                )
                samples[key] = sample._replace(value=value)
            total = Metric(name, families[0].documentation, families[0].type)
            total.samples = list(samples.values())
            yield total
