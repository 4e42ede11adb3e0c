"""A LAN of network namespaces."""

import os
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

from support.needs import need, program


@contextmanager
def lan(count):
    """Hosts on one bridge, from 10.77.0.1, with no gateway. Gives each one's command prefix."""
    need(hasattr(os, "geteuid") and os.geteuid() == 0, "root, for network namespaces")
    ip, names = program("ip"), [f"felt{os.getpid()}-{n}" for n in range(count + 1)]
    with ExitStack() as stack:
        # Every such LAN has the same addresses, so the rooms that were pinned on one must be forgotten.
        stack.callback(Path(os.environ["FELT_KEYS"], "known_rooms").unlink, missing_ok=True)
        for name in names:
            need(subprocess.run([ip, "netns", "add", name]).returncode == 0, "network namespaces")
            stack.callback(subprocess.run, [ip, "netns", "delete", name], check=True)
        switch, *hosts = names
        steps = [(switch, "link add lan up type bridge")]
        for n, host in enumerate(hosts, 1):
            steps += [
                (switch, f"link add port{n} up master lan type veth peer eth0 netns {host}"),
                (host, f"address add 10.77.0.{n}/24 broadcast + dev eth0"),
                (host, "link set eth0 up"),
                (host, "link set lo up"),
            ]
        for namespace, step in steps:
            subprocess.run([ip, "-n", namespace, *step.split()], check=True)
        yield [[ip, "netns", "exec", host] for host in hosts]
