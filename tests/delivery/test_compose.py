"""No Docker engine is needed: Compose checks the files, and their commands run as plain processes."""

from urllib.parse import urlsplit

import pytest

from felt.storage.redis.users import USERS
from support.composed import Composed, config
from support.needs import ROOT
from support.rooms import felt, until
from support.wire import Wire


@pytest.mark.parametrize("override", [[], ["compose.lan.yaml"], ["compose.cluster.yaml"]])
def test_every_service_is_looked_after_and_is_given_no_password_but_its_own(override):
    for name, service in config("compose.yaml", *override).items():
        assert service["user"] not in ("root", "0")
        if service["restart"] != "no":
            assert service["healthcheck"]["test"]
            assert service["restart"] == "unless-stopped"
        mounted = {volume["source"] for volume in service["volumes"] if "password" in volume["source"]}
        user = {"metrics": "reader", "cluster": "default"}.get(name, name.partition("-")[0])
        assert mounted == {f"{each}-password" for each in USERS if each == user or name == "admin"}
        for volume in service["volumes"] * ("build" in service):
            assert volume["target"] in (ROOT / "Dockerfile").read_text().split(), "root would own it"


@pytest.mark.parametrize("override", [[], ["compose.lan.yaml"], ["compose.cluster.yaml"]])
def test_each_edge_has_the_archive_and_cannot_write_to_it(override):
    edges = [each for name, each in config("compose.yaml", *override).items() if name.startswith("edge")]
    for edge in edges:
        (volume,) = (volume for volume in edge["volumes"] if volume["source"] == "archive")
        assert (volume["target"], volume["read_only"]) == (edge["environment"]["FELT_ARCHIVE"], True)
    assert edges


def test_redis_is_published_only_on_loopback_and_the_edge_to_all():
    services = config("compose.yaml")
    assert [port["host_ip"] for port in services["redis"]["ports"]] == ["127.0.0.1"]
    assert [(port["published"], port["protocol"]) for port in services["edge"]["ports"]] == [("2121", "udp")]
    edge = config("compose.yaml", "compose.lan.yaml")["edge"]
    assert (edge["network_mode"], edge.get("ports")) == ("host", None)


@pytest.mark.parametrize("override", [[], ["compose.lan.yaml"], ["compose.cluster.yaml"]])
def test_no_service_takes_or_speaks_to_the_port_of_the_machines_own_redis(override):
    services = config("compose.yaml", *override)
    published = {port.get("published") for each in services.values() for port in each.get("ports", ())}
    assert "6379" not in published
    if services["edge"].get("network_mode") == "host":
        port = str(urlsplit(services["edge"]["environment"]["FELT_REDIS"]).port)
        assert port in [each.get("published") for each in services["redis"]["ports"]]


def test_the_address_to_advertise_reaches_the_page_and_the_edge_tells_of_the_page(monkeypatch):
    assert config("compose.yaml")["web"]["environment"]["FELT_ADVERTISE"] == "localhost"
    assert not config("compose.yaml", "compose.lan.yaml")["web"]["environment"]["FELT_ADVERTISE"]
    monkeypatch.setenv("FELT_ADVERTISE", "den.example")
    services = config("compose.yaml")
    assert services["web"]["environment"]["FELT_ADVERTISE"] == "den.example"
    assert services["edge"]["environment"]["FELT_WEB_PORT"] == services["web"]["ports"][0]["published"]


@pytest.mark.long
@pytest.mark.unforked
def test_the_commands_and_environment_of_compose_serve_a_round(tmp_path):
    with Composed(tmp_path, "compose.yaml") as room:
        room.start("admin")
        password = (secret := tmp_path / "volumes/dealer-password/password").read_text()
        room.start("admin")
        assert (secret.read_text(), secret.stat().st_mode & 0o077) == (password, 0)
        assert password.strip() not in (tmp_path / "volumes/acl/users.acl").read_text()
        stages = [["redis"], ["dealer", "bank", "edge"], ["archiver", "web", "bot-1", "bot-2"]]
        assert {"admin"}.union(*stages) == set(room.services)
        for stage in stages:
            assert not any(room.is_healthy(name) for name in stage if not name.startswith(("bot", "arch")))
            room.start(*stage)
            room.wait_for(*stage)
        port = room.udp["edge"]
        until(lambda: Wire(port).discover()["tables"][0].get("bots") == 2)
        play = ["play", "--demo", "--pace", 0, "--rounds", 1, "--name", "ann"]
        assert "(bot)" in felt(*play, "--host", "127.0.0.1", "--port", port).stdout
        assert room.audit()["rounds"] >= 1
        assert [name for name, process in room.processes.items() if process.poll() is not None] == ["admin"]
