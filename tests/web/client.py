"""Use the marking page as a browser would, but in this process."""

from bs4 import BeautifulSoup

from autograder.batch.grade_unit import grade_unit
from autograder.marking.board import handle
from autograder.marking.office import Office
from autograder.store.gradebook.links import invite
from autograder.web.application import make_app
from autograder.web.context import Site
from tests.marking.small_class import UNIT


class Served:
    def __init__(self, folder, unit=UNIT, public_url=""):
        self.folder, self.unit = folder, unit
        self.office = Office(folder, [unit], self.grade)
        self.app = make_app(Site(self.office, public_url))
        self.app.testing = True

    def grade(self, unit=None):
        grade_unit(self.folder, unit or self.unit, jobs=1)

    def write_pages(self):
        for handout in self.office.opened():
            while self.office.write_pages(handout):
                pass

    def marker(self, name, instructor=False):
        tab = Tab(self)
        return tab.open(f"/join/{invite(self.folder, name, instructor=instructor)}")


class Tab:
    """It keeps its page when a request is refused, as the script does."""

    def __init__(self, served):
        self.client, self.unit = served.app.test_client(), served.unit

    def _show(self, response):
        self.status, self.refusal = response.status_code, response.text
        if response.status_code == 200:
            self.page = BeautifulSoup(response.text, "html.parser")
            self.refusal = self.text("#refusal")
        return self

    def open(self, address):
        return self._show(self.client.get(address, follow_redirects=True))

    def queue(self, topic="why_qr"):
        return self.open(f"/{self.unit}/next/{topic}")

    def answer(self, student, question="why_qr", query="?alone"):
        return self.open(f"/{self.unit}/answer/{question}/{handle(student)}{query}")

    def follow(self, selector):
        return self.open(self.page.select_one(selector)["href"])

    def text(self, selector="main"):
        return " ".join(" ".join(each.get_text() for each in self.page.select(selector)).split())

    def submit(self, selector, **typed):
        """Send the form that is, or holds, this element."""
        element = self.page.select_one(selector)
        form = element if element.name == "form" else element.find_parent("form")
        data = {}
        for field in form.select("input[name], textarea"):
            if field.get("type") != "checkbox" or field.has_attr("checked"):
                value = field.get_text() if field.name == "textarea" else field.get("value", "")
                data.setdefault(field["name"], []).append(value)
        if element.name == "button" and element.get("name"):
            data[element["name"]] = element["value"]
        sent = self.client.post(form["action"], data=data | typed, follow_redirects=True)
        return self._show(sent)

    def press(self, key):
        return self.submit(f'[data-key="{key}"]')

    def items(self):
        return [box["value"] for box in self.page.select("#answer [name=item]")]

    def give(self, *keys, **typed):
        ids = self.items()
        none = {"none": "on"} if keys == (0,) else {}
        return self.submit("#answer", item=[ids[key - 1] for key in keys if key], **none, **typed)

    def change_item(self, key, **parts):
        which = self.items()[key - 1] if key else "new"
        return self.submit("#rubric", **{f"{part}-{which}": text for part, text in parts.items()})
