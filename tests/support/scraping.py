"""Metrics, as Prometheus would read them."""

import http.client
from contextlib import closing

from prometheus_client.parser import text_string_to_metric_families


def scrape(port):
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as page:
        page.request("GET", "/metrics")
        families = list(text_string_to_metric_families(page.getresponse().read().decode()))
    assert len({family.name for family in families}) == len(families)
    return {_series(sample): sample.value for family in families for sample in family.samples}


def _series(sample):
    labels = ",".join(f'{name}="{value}"' for name, value in sorted(sample.labels.items()))
    return f"{sample.name}{{{labels}}}" if labels else sample.name
