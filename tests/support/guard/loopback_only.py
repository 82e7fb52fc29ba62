"""Refuses every connection and DNS lookup that would leave this machine.

An audit hook covers the socket module. uvloop and libpq call the system themselves and raise no
audit event, so their entry points are wrapped when they are imported.
"""

import functools
import ipaddress
import socket
import sys

_installed = False


def _literal(host):
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def _text(host):
    return host.decode("latin-1") if isinstance(host, bytes) else str(host)


def is_loopback(host):
    address = _literal(_text(host))
    return address.is_loopback if address else _text(host).lower() == "localhost"


def check_lookup(host):
    """An address needs no lookup, whatever it is: connecting to it is checked later."""
    if host and not _literal(_text(host)) and not is_loopback(host):
        raise socket.gaierror(socket.EAI_NONAME, f"the tests look up no name: {_text(host)}")


def check_host(host):
    check_lookup(host)
    if not is_loopback(host):
        raise PermissionError(13, f"the tests connect to loopback only, not to {_text(host)}")


def check_address(address):
    if isinstance(address, tuple):  # anything else is a Unix socket's path
        check_host(address[0])


def check_database(options):
    for name in ("host", "hostaddr"):
        for host in options.get(name, "").split(","):
            if host and not host.startswith("/"):
                check_host(host)


def audit(event, args):
    if not event.startswith("socket."):
        return
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        check_address(args[1])
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        check_lookup(args[0])
    elif event == "socket.gethostbyaddr" and args[0] not in ("127.0.0.1", "::1", "localhost"):
        # The hosts file lists only these; any other address would be asked of a name server.
        raise socket.herror(1, f"the tests look up no address: {args[0]}")


def _precede(owner, name, check):
    original = getattr(owner, name)

    @functools.wraps(original)
    def checked(*args, **kwargs):
        check(*args, **kwargs)
        return original(*args, **kwargs)

    setattr(owner, name, checked)


def guard_loop(loop_class):
    def connection(loop, protocol_factory, host=None, *args, **kwargs):
        if host is not None:
            check_host(host)

    def datagrams(loop, protocol_factory, local_addr=None, remote_addr=None, **kwargs):
        check_address(remote_addr)

    _precede(loop_class, "getaddrinfo", lambda loop, host, *args, **kwargs: check_lookup(host))
    _precede(loop_class, "sock_connect", lambda loop, sock, address: check_address(address))
    _precede(loop_class, "create_connection", connection)
    _precede(loop_class, "create_datagram_endpoint", datagrams)


def _guard_psycopg2(module):
    def connection(dsn, *args, **kwargs):
        options = module.extensions.parse_dsn(dsn)
        try:
            check_database(options)
        except OSError as error:
            raise module.OperationalError(str(error)) from None

    _precede(module, "_connect", connection)


GUARDS = {"uvloop": lambda module: guard_loop(module.Loop), "psycopg2": _guard_psycopg2}


class _GuardOnImport:
    def find_spec(self, name, path=None, target=None):
        if name not in GUARDS:
            return None
        from importlib.machinery import PathFinder

        spec = PathFinder.find_spec(name, path)
        if spec:
            execute = spec.loader.exec_module

            def exec_module(module):
                execute(module)
                GUARDS[name](module)

            spec.loader.exec_module = exec_module
        return spec


def install():
    global _installed
    if _installed:
        return
    _installed = True
    sys.addaudithook(audit)
    # connect() resolves a name before it raises its audit event.
    for name in ("connect", "connect_ex"):
        _precede(socket.socket, name, lambda sock, address: check_address(address))
    for name, guard in GUARDS.items():
        if name in sys.modules:
            guard(sys.modules[name])
    sys.meta_path.insert(0, _GuardOnImport())
