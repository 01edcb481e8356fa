"""Run JupyterLab on loopback, and use it in a browser."""

import contextlib
import secrets
import socket
import subprocess
import time
from pathlib import Path

import psutil
from playwright.sync_api import expect

PATIENCE = 120_000  # milliseconds: a kernel starts slowly beside the other tests


@contextlib.contextmanager
def serving(command, cwd, env):
    """Start JupyterLab with this command, and give a function from a path to its address."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    token, log = secrets.token_hex(), Path(env["HOME"]) / "log"
    options = [
        *("--no-browser", "--allow-root", "--ip=127.0.0.1", f"--port={port}"),
        f"--IdentityProvider.token={token}",
        # Keep the server from asking the internet for news, updates or extensions.
        "--LabApp.news_url=None",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    with log.open("w") as out:
        server = subprocess.Popen([*command, *options], cwd=cwd, env=env, stdout=out, stderr=out)
    try:
        while "is running at" not in log.read_text("utf-8", "replace"):
            assert server.poll() is None, log.read_text("utf-8", "replace")
            time.sleep(0.2)
        yield lambda path: f"http://127.0.0.1:{port}/{path}?token={token}&reset"
    finally:
        # The kit's start.py only waits for the server, which is its child.
        with contextlib.suppress(psutil.NoSuchProcess):
            for process in psutil.Process(server.pid).children(recursive=True):
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.terminate()
        server.terminate()
        server.wait()


def open_page(browser, width, height):
    page = browser.new_page(viewport={"width": width, "height": height})
    page.route(lambda url: "//127.0.0.1:" not in url, lambda route: route.abort())
    page.set_default_timeout(PATIENCE)
    expect.set_options(timeout=PATIENCE)
    return page


def choose(page, menu, item):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(".lm-Menu").get_by_text(item, exact=True).click()


def run_all(page, address):
    page.goto(address)
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
    choose(page, "Run", "Run All Cells")
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Busy")
    expect(page.locator(".jp-InputPrompt", has_text="[*]")).to_have_count(0)
    expect(page.locator("#jp-main-statusbar")).to_contain_text("Idle")
