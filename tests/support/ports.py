"""Ports for programs that cannot be given port 0, or that must come back on the same one.

A port that was bound and closed again may be given to anybody the next moment. These come from below the
range from which kernels choose, so only a program that names one can take it. Test runs keep off each other's
by holding the next port up as a lock, which works across users and ends with its process.
"""

import socket

# Linux chooses from 32768 up, and macOS and Windows from 49152.
PORTS = range(20_000, 32_000, 2)

_locks = []


def reserved_port():
    """A TCP and UDP port that is this process's until it ends, whether or not anything listens there."""
    for port in PORTS:
        lock = socket.socket(type=socket.SOCK_DGRAM)
        try:
            lock.bind(("127.0.0.1", port + 1))
            for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
                with socket.socket(type=kind) as probe:
                    probe.bind(("127.0.0.1", port))
        except OSError:
            lock.close()
        else:
            _locks.append(lock)
            return port
    raise OSError(f"Every port from {PORTS.start} to {PORTS.stop} is taken.")
