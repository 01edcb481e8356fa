import pytest

from autograder.marking.board import handle
from autograder.store.gradebook.links import invite
from tests.marking.small_class import UNIT, mark
from tests.web.client import Served, Tab


def test_nothing_is_served_without_a_link(served):
    stranger, place = (
        served.app.test_client(),
        {"unit": UNIT, "topic": "why_qr", "who": handle("bo")},
    )
    place |= {"question": "why_qr", "key": "0", "secret": "guess", "filename": "marking.css"}
    for rule in served.app.url_map.iter_rules():
        address = rule.build({name: place[name] for name in rule.arguments})[1]
        assert stranger.open(address, method=max(rule.methods & {"GET", "POST"})).status_code == 403


def test_a_withdrawn_or_replaced_link_stops_at_once_and_frees_its_answer(folder, kim, lee):
    lee.queue()
    kim.open("/markers").submit('[action$="withdraw"]')
    assert lee.give(1).status == 403
    assert mark(folder, "bo", "why_qr").awaiting
    assert "2 identical answers" in kim.queue().text()
    invite(folder, "kim", instructor=True)
    assert kim.queue().status == 403


def test_only_the_instructor_makes_links_and_no_secret_is_stored(served, folder, kim, lee):
    assert lee.open("/markers").status == 403
    assert "already" in kim.open("/markers").submit("form.joined", name=" LEE ").refusal
    link = kim.submit("form.joined", name="Mo <b>").page.select_one("#link")["value"]
    assert Tab(served).open(link).text(".me") == "Mo <b>"
    assert link.rpartition("/")[2].encode() not in folder.gradebook_file.read_bytes()


def test_a_request_that_our_page_did_not_make_is_refused(folder, kim, lee):
    theirs = kim.page.select_one("[name=token]")["value"]
    for token in ("", "é", theirs):
        assert lee.queue().give(1, token=token).status == 403
    lee.client.environ_base["HTTP_ORIGIN"] = "http://localhost:8888"
    assert lee.give(1).status == 403
    assert mark(folder, "bo", "why_qr").awaiting


@pytest.mark.parametrize(
    "host", ["example.test", "localhost.example.test", "127.0.0.1.example.test"]
)
def test_a_foreign_host_gets_nothing_even_with_a_link(served, folder, host):
    sent = served.app.test_client().get(f"/join/{invite(folder, 'mo')}", headers={"Host": host})
    assert (sent.status_code, sent.headers.get("Set-Cookie")) == (421, None)


@pytest.mark.parametrize("then", ["//example.test", "https://example.test", "/\\example.test"])
def test_a_save_never_leads_to_another_site(lee, then):
    assert "Squares" in lee.queue().give(1, then=then).text("#written")


def test_behind_a_proxy_links_and_cookies_are_for_its_address(folder):
    address = "https://marking.example.test"
    client = Served(folder, public_url=address).app.test_client()
    sent = client.get(f"{address}/join/{invite(folder, 'kim', instructor=True)}")
    assert all(word in sent.headers["Set-Cookie"] for word in ("Secure", "HttpOnly", "SameSite"))
    token = client.get(f"{address}/").text.partition('name="token" value="')[2][:64]
    typed, origin = {"token": token, "name": "Mo"}, {"Origin": address}
    assert f"{address}/join/" in client.post(f"{address}/markers", data=typed, headers=origin).text


@pytest.mark.posix
def test_only_the_submissions_own_files_are_served_and_none_as_a_page(folder, lee):
    others = folder.submitted("pat", UNIT).with_name("other-files")
    others.mkdir()
    (others / "link.pdf").symlink_to(folder.gradebook_file)
    for name in ("a.html", "b.svg", "c.pdf", "d.png", 'e"<b>\n.txt'):
        (others / name).write_text("<script>window.ran = 1</script>")
    links = [
        a["href"]
        for a in lee.press("n").open(f"/{UNIT}/student/{handle('pat')}").page.select(".files a")
    ]
    kinds = []
    for link in links:
        with lee.client.get(link) as sent:
            kinds.append(sent.mimetype)
            assert sent.headers["X-Content-Type-Options"] == "nosniff"
    assert kinds == ["application/pdf", *["application/octet-stream"] * 4, "text/plain"]
    for key in ("..%2F..%2F..%2Fgradebook.db", "link.pdf"):
        assert lee.open(f"{links[0].rpartition('/')[0]}/{key}").status == 404
