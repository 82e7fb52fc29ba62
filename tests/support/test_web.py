import ssl
from http.client import HTTPConnection, HTTPSConnection, IncompleteRead

import pytest

from tests.support.web import Site, StandIn, ca_file


def get(connection, target, **headers):
    connection.request("GET", target, headers={k.replace("_", "-"): v for k, v in headers.items()})
    reply = connection.getresponse()
    return reply.status, reply.read(), reply.headers


def trusting():
    return ssl.create_default_context(cafile=ca_file())


def test_one_connection_serves_pages_misses_and_304s(site):
    site.add("/课件", "body", etag=True)
    connection, target = HTTPConnection(site.host, site.port), "/%E8%AF%BE%E4%BB%B6"
    headers = get(connection, target)[2]
    first = connection.sock
    get(connection, target, If_None_Match=headers["ETag"])
    get(connection, target, If_Modified_Since=headers["Last-Modified"])
    site.add("/课件", "changed", etag=True)
    get(connection, target, If_None_Match=headers["ETag"])
    assert get(connection, "/robots.txt")[0] == 404
    assert connection.sock is first
    sent = [(entry.status, entry.body_bytes) for entry in site.log[:4]]
    assert sent == [(200, 4), (304, 0), (304, 0), (200, 7)]
    assert site.fetched() == {target: 4}


def test_a_raw_handler_can_cut_its_body(site):
    site.route("/", lambda r: r.write(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\nhalf"))
    with pytest.raises(IncompleteRead):
        get(HTTPConnection(site.host, site.port), "/")
    assert (site.log[0].status, site.log[0].body_bytes) == (200, 4)


def test_a_faulty_handler_fails_the_test():
    site = Site()
    site.fallback = lambda request: 1 / 0
    with pytest.raises(ConnectionError):
        get(HTTPConnection(site.host, site.port), "/")
    with pytest.raises(ZeroDivisionError):
        site.close()


def test_a_folder_is_served_over_tls(new_site, tmp_path):
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "index.html").write_text("index")
    site = new_site(tls=True)
    site.folder(tmp_path)
    connection = HTTPSConnection(site.host, site.port, context=trusting())
    assert get(connection, "/docs")[2]["Location"] == "/docs/"
    assert get(connection, "/docs/")[:2] == (200, b"index")


def test_the_stand_in_answers_for_any_host():
    with StandIn(lambda host, target: (200, {}, f"{host} {target}")) as proxy:
        plain = HTTPConnection(proxy.host, proxy.port)
        assert get(plain, "http://a.example/x?y")[1] == b"a.example /x?y"
        tunnel = HTTPSConnection(proxy.host, proxy.port, context=trusting())
        tunnel.set_tunnel("b.example", 443)
        assert get(tunnel, "/z")[1] == b"b.example /z"
        assert proxy.fetched() == {"http://a.example/x?y": 1, "https://b.example/z": 1}
