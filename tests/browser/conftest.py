"""Headless Chromium, which reaches nothing but this machine. Its tests are marked `browser`."""

import shutil
import subprocess
import tarfile

import pytest

from vuma.files.online.page import JSPSYCH, JSPSYCH_FILE, JSPSYCH_URL

CLOSED = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE localhost"


@pytest.fixture(scope="session")
def chromium():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser"))), None)
    assert program, "The browser tests need Chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=[CLOSED, "--disable-quic"])


@pytest.fixture
def context(chromium):
    """A fresh profile. An error in a script of any of its pages fails the test."""
    errors = []
    with chromium.new_context() as profile:
        profile.set_default_timeout(10_000)
        profile.on("weberror", lambda found: errors.append(found.error))
        yield profile
    assert not errors


@pytest.fixture
def page(context):
    return context.new_page()


@pytest.fixture(scope="session")
def jspsych(pytestconfig):
    """The pinned release's script, which npm fetches once."""
    folder = pytestconfig.cache.mkdir("npm")
    packed = folder / f"{JSPSYCH.replace('@', '-')}.tgz"
    if not packed.exists():
        subprocess.run(["npm", "pack", "--silent", JSPSYCH], cwd=folder, check=True)
    with tarfile.open(packed) as archive:
        return archive.extractfile(f"package/{JSPSYCH_FILE}").read()


@pytest.fixture
def online(page, jspsych):
    """A page whose request for jsPsych is answered here. The browser still checks its hash."""
    served = {"content_type": "text/javascript", "headers": {"Access-Control-Allow-Origin": "*"}}
    page.context.route(JSPSYCH_URL, lambda route: route.fulfill(body=jspsych, **served))
    page.on("dialog", lambda dialog: dialog.accept())
    return page
