"""Metrics for Prometheus. Only a process that is asked for them imports this."""

import asyncio
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from itertools import accumulate
from pathlib import Path
from typing import NoReturn

from prometheus_client import CollectorRegistry, ProcessCollector, start_http_server, write_to_textfile
from prometheus_client.core import CounterMetricFamily, HistogramMetricFamily, Metric
from prometheus_client.parser import text_string_to_metric_families

from felt.base import metrics
from felt.base.errors import FeltError
from felt.storage.redis.store import RedisStore
from felt.storage.store import StoreDownError

_REPORT_SECONDS = 1
_SILENT_SECONDS = 5
_SCRAPE_SECONDS = 8

_MEANINGS = {
    "felt_broker_up": "Whether the broker answered this scrape.",
    "felt_service_up": "Whether a process of 'felt up' has reported lately.",
    "felt_staffed": "Whether a dealer's or the bank's heart beats.",
    "felt_halted": "Whether the writer has halted the room over lost data.",
    "felt_commits_total": "Commits at the writer, ever.",
    "felt_dead_letters_total": "Entries that were set aside, ever.",
    "felt_lag_entries": "Entries that their reader has yet to take.",
    "felt_lag_seconds": "The age of the oldest entry that its reader has yet to take.",
    "felt_tables": "Open tables.",
    "felt_players": "Seats that are taken, by people or bots.",
    "felt_unarchived_entries": "Old entries that an archiver should have moved by now.",
    "felt_group_lag_entries": "Entries that have yet to be delivered to a consumer group.",
    "felt_group_pending_entries": "Entries that a consumer group was given and has not acknowledged.",
    "felt_group_missed_entries": "Entries that were trimmed before a consumer group had them.",
    "felt_group_dropped_entries_total": "Those of them that trimming gave up waiting for.",
}

Source = Callable[[], Iterable[Metric]]


class _Page:
    """Several sources may have samples of one metric, which the format wants together."""

    def __init__(self, *sources: Source) -> None:
        self._sources, self.registry = sources, CollectorRegistry()
        self.registry.register(self)

    def collect(self) -> Iterable[Metric]:
        families: dict[str, Metric] = {}
        for source in self._sources:
            for family in source():
                if families.setdefault(family.name, family) is not family:
                    families[family.name].samples += family.samples
        return families.values()


def _sample(name: str, labels: dict[str, str], value: float) -> Metric:
    family = Metric(
        name.removesuffix("_total"), _MEANINGS[name], "counter" if name.endswith("_total") else "gauge"
    )
    family.add_sample(name, labels, float(value))
    return family


def _counted() -> Iterator[Metric]:
    for count in metrics.COUNTS:
        family = CounterMetricFamily(count.name, count.meaning, labels=[count.label] if count.label else [])
        for kind, total in (count.totals.copy() or ({} if count.label else {"": 0})).items():
            family.add_metric([kind], total)
        yield family
    for timing in metrics.TIMINGS:
        bounds = [*(str(float(bound)) for bound in metrics.BOUNDS_SECONDS), "+Inf"]
        buckets = list(zip(bounds, accumulate(timing.buckets), strict=True))
        yield HistogramMetricFamily(timing.name, timing.meaning, buckets, timing.seconds)


def of_process(service: str) -> Source:
    usage = ProcessCollector(registry=None)

    def collect() -> Iterator[Metric]:
        for family in (*_counted(), *usage.collect()):
            family.samples = [s._replace(labels={"service": service, **s.labels}) for s in family.samples]
            yield family

    return collect


def of_room(store: RedisStore, keep_events: int) -> Source:
    from felt_house.health import readings

    loop = asyncio.get_running_loop()

    async def read() -> list[Metric]:
        try:
            async with asyncio.timeout(_SCRAPE_SECONDS):
                found = [_sample(*reading) async for reading in readings(store, keep_events)]
        except (StoreDownError, TimeoutError):
            return [_sample("felt_broker_up", {}, 0)]
        return [_sample("felt_broker_up", {}, 1), *found]

    return lambda: asyncio.run_coroutine_threadsafe(read(), loop).result(2 * _SCRAPE_SECONDS)


def of_children(folder: Path) -> Source:
    """What each has last written with `keep_reporting`."""

    def collect() -> Iterator[Metric]:
        for path in sorted(folder.glob("*.prom")):
            with suppress(OSError):
                is_fresh = time.time() < path.stat().st_mtime + _SILENT_SECONDS
                yield _sample("felt_service_up", {"service": path.stem}, is_fresh)
                yield from text_string_to_metric_families(path.read_text())

    return collect


async def keep_reporting(service: str, folder: Path) -> NoReturn:
    page = _Page(of_process(service))
    while True:
        with suppress(OSError):  # a full disk must not stop a service
            write_to_textfile(str(folder / f"{service}.prom"), page.registry)
        await asyncio.sleep(_REPORT_SECONDS)


@contextmanager
def exporting(bind: str, port: int, *sources: Source) -> Iterator[None]:
    try:
        server, _ = start_http_server(port, bind, _Page(*sources).registry)
    except OSError as error:
        raise FeltError(
            f"Metrics cannot be served on TCP port {port} of {bind} ({error.strerror}); "
            "choose another with --metrics-port."
        ) from None
    try:
        yield
    finally:
        server.shutdown()
        server.server_close()
