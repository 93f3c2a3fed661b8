"""What differs on other people's machines."""

import os
import subprocess
import sys

from streamlit import net_util

from perce.hosts.streamlit import server


def test_an_install_with_nowhere_to_write_still_trains():
    # Numba is told to look only where a notebook would keep its cache, and so finds no place.
    env = os.environ | {"NUMBA_CACHE_LOCATOR_CLASSES": "IPythonCacheLocator"}
    code = "import perce; print(perce.train([[0], [1]], [0, 1]).stop)"
    assert (
        subprocess.check_output([sys.executable, "-c", code], env=env, text=True) == "converged\n"
    )


def test_no_outside_service_is_asked_for_the_machines_address(monkeypatch):
    asked = []
    monkeypatch.setattr(net_util, "_make_blocking_http_get", lambda url, **_: asked.append(url))
    assert (net_util.get_external_ip(), asked) == (None, [])


def test_a_class_gets_the_machines_own_address(monkeypatch):
    monkeypatch.setattr(net_util, "get_internal_ip", lambda: "lectern.test")
    for address, host in (("0.0.0.0", "lectern.test"), ("127.0.0.1", "")):
        monkeypatch.setattr(server.st, "get_option", {"server.address": address}.get)
        assert server.public_host() == host
