"""Downloads, against a server on the loopback interface."""

import io
import os
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
from project import catalogue_entry

from softcut.evaluation.files import RunError, read_json
from softcut.study.config.datasets import PublicDataset
from softcut.study.data import sources
from softcut.study.data.sources import download

GOOD = b"1,a\n2,b\n"
RAW = Path("data/raw/toy/data.csv")
WHEEL = {"requirement": "toy-data==1.0", "member": "toy/table.csv"}


@pytest.fixture
def site(tmp_path, monkeypatch):
    """A server of the folder `site`, which is also pip's only index. `mirror` is the mirror."""
    monkeypatch.chdir(tmp_path)
    for folder in "site/simple/toy-data", "mirror/toy":
        Path(folder).mkdir(parents=True)

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            fault = server.faults.pop(0) if self.path == "/data.csv" and server.faults else None
            if fault is None:
                return super().do_GET()
            if fault != "no answer":
                self.send_response(200 if fault == "cut" else fault)
                self.send_header("Content-Length", str(len(GOOD)))
                self.send_header("Retry-After", "3" if fault == 429 else "")
                self.end_headers()
                self.wfile.write(GOOD[:3] if fault == "cut" else GOOD)

        def log_request(self, *_):
            server.requests.append(self.path)

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path / "site"))
    server.requests, server.url = [], f"http://127.0.0.1:{server.server_port}"
    # What goes wrong with the next requests for data.csv, and how long the client then waits.
    server.faults, server.pauses = [], []
    monkeypatch.setattr(sources, "time", SimpleNamespace(sleep=server.pauses.append))
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_INDEX_URL", f"{server.url}/simple")
    monkeypatch.setenv("PIP_NO_CACHE_DIR", "1")
    monkeypatch.setenv("PIP_DISABLE_PIP_VERSION_CHECK", "1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("SOFTCUT_DATA_MIRROR", str(tmp_path / "mirror"))
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


def publish_wheel(content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as wheel:
        wheel.writestr(WHEEL["member"], content)
        info = "toy_data-1.0.dist-info"
        wheel.writestr(f"{info}/METADATA", "Metadata-Version: 2.1\nName: toy-data\nVersion: 1.0\n")
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nTag: py3-none-any\n")
    Path("site/simple/toy-data/toy_data-1.0-py3-none-any.whl").write_bytes(archive.getvalue())


def fetch(site, strict=False, other_copies=(), kinds=("mirror", "url", "installed", "wheel")):
    entry = catalogue_entry(
        GOOD, urls=[f"{site.url}/gone.csv", f"{site.url}/data.csv"], wheel=WHEEL
    )
    copies = PublicDataset(**entry, other_copies=other_copies).copies
    download(Path("record.json"), dataset="toy", copies=copies, sources=kinds, strict=strict)
    return read_json("record.json")


def test_the_mirror_comes_first(site):
    Path("mirror/toy/data.csv").write_bytes(GOOD)
    assert fetch(site)["problems"] == []
    assert (RAW.read_bytes(), site.requests) == (GOOD, [])


def test_wrong_bytes_are_reported_and_the_next_source_is_tried(site, capsys):
    Path("mirror/toy/data.csv").write_bytes(b"damaged")
    Path("site/data.csv").write_bytes(GOOD)
    record = fetch(site)
    assert record["origins"] == {"data.csv": f"{site.url}/data.csv"}
    assert "discarded, since its sha256" in capsys.readouterr().err
    assert "404" in record["problems"][1]
    assert RAW.read_bytes() == GOOD
    assert Path("mirror/toy/data.csv").read_bytes() == b"damaged"


@pytest.mark.parametrize(("fault", "pause"), [(429, 3), (503, 1), ("cut", 1), ("no answer", 1)])
def test_a_passing_fault_is_tried_again_and_a_404_is_not(site, fault, pause):
    Path("site/data.csv").write_bytes(GOOD)
    site.faults.append(fault)
    assert fetch(site)["origins"] == {"data.csv": f"{site.url}/data.csv"}
    assert (site.pauses, site.requests.count("/gone.csv")) == ([pause], 1)


def test_a_lasting_fault_is_given_up_and_named(site):
    site.faults += [503] * 9
    assert "503" in fetch(site, kinds=["url"])["problems"][-1]
    assert (site.pauses, site.requests.count("/data.csv")) == ([1, 2, 4], 4)


def test_a_wheel_is_the_last_resort_and_is_fetched_once_with_the_users_pip_settings(site):
    Path("site/data.csv").write_bytes(b"<html>Please sign in</html>")
    publish_wheel(GOOD)
    for _ in range(2):
        assert fetch(site)["origins"] == {"data.csv": "wheel toy-data==1.0"}
        assert RAW.read_bytes() == GOOD
        RAW.unlink()
    assert sum(path.endswith(".whl") for path in site.requests) == 1


def test_a_damaged_wheel_is_not_kept(site):
    publish_wheel(b"damaged")
    assert not fetch(site)["available"]
    assert not RAW.exists()
    publish_wheel(GOOD)
    assert fetch(site)["available"]


def test_another_copy_at_a_url_comes_before_any_wheel(site):
    Path("site/other.csv").write_bytes(b"1;a\n2;b\n")
    entry = catalogue_entry(b"1;a\n2;b\n", urls=[f"{site.url}/other.csv"])
    other = {"files": {"other.csv": entry["files"]["data.csv"]}, "reader": entry["reader"]}
    assert list(fetch(site, other_copies=[other])["origins"]) == ["other.csv"]
    assert site.requests[-1] == "/other.csv"


def test_no_source_is_an_error_only_if_strict(site):
    record = fetch(site)
    assert not record["available"]
    assert "pip failed" in record["problems"][-1]
    with pytest.raises(RunError, match=r"put data\.csv in data/raw/toy/"):
        fetch(site, strict=True)


def test_a_users_file_with_the_wrong_hash_is_set_aside_not_lost(site):
    RAW.parent.mkdir(parents=True)
    RAW.write_bytes(b"mine")
    Path("site/data.csv").write_bytes(GOOD)
    fetch(site)
    assert RAW.read_bytes() == GOOD
    assert [path.read_bytes() for path in RAW.parent.glob("*.rejected-*")] == [b"mine"]
