"""Somebody who uses the desktop app, with a real pointer and real keys."""

import json
import subprocess
import sys
from pathlib import Path

from tests.support import eventually


class User:
    def __init__(self, desk, home, **env):
        self.desk = desk
        self.links = home.path.parent / "opened-links"
        self.errors = home.path.parent / "desktop-errors"
        browser = f"sh -c 'echo \"$0\" >> {self.links}' %s"
        self.env = desk.env | {"WAKELINE_HOME": str(home.path), "BROWSER": browser} | env
        self.env["HOME"] = str(Path.home())  # where the store's key is
        self.point(640, 700)
        with self.errors.open("w") as errors:
            self.app = subprocess.Popen(
                [sys.executable, "-P", Path(__file__).with_name("probe.py"), "desktop"],
                env=self.env,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
                text=True,
            )
        eventually(lambda: "QSystemTrayIconSys" in self.look())

    def leave(self):
        self.app.communicate()
        assert "Traceback" not in self.errors.read_text()

    def look(self, request=""):
        print(request, file=self.app.stdin, flush=True)
        seen = self.app.stdout.readline()
        assert seen, self.errors.read_text()
        return json.loads(seen)

    def window(self, kind):
        return eventually(lambda: self.look().get(kind), 20)

    def without(self, kind):
        eventually(lambda: kind not in self.look(), 20)

    def find(self, kind, words="", **traits):
        """Waits for a part of a window that says these words."""

        def search():
            for node in self.look().get(kind, {}).get("nodes", []):
                if words in node["name"] + node["text"] and traits.items() <= node.items():
                    return node
            return None

        try:
            return eventually(search, 30)
        except AssertionError:
            seen = {k: [n["name"] + n["text"] for n in v["nodes"]] for k, v in self.look().items()}
            raise AssertionError(f"No {words!r} in {seen}") from None

    def point(self, x, y):
        self.desk.do("mousemove", x, y)

    def click(self, part, button=1):
        x, y, width, height = part["frame"]
        self.desk.do("mousemove", x + width // 2, y + height // 2, "click", button)

    def press(self, *keys):
        self.desk.do("key", *keys)

    def type(self, text):
        self.desk.do("type", "--delay", 4, text)
        self.find("Panel", text, role="EditableText")

    def open_menu(self, headline=""):
        """Waits for a headline first, since the rows stay as they were when the menu opened."""
        eventually(lambda: headline in self.window("QSystemTrayIconSys")["tip"])
        eventually(lambda: self.window("QSystemTrayIconSys")["frame"][1] > 0)  # docked
        self.click(self.window("QSystemTrayIconSys"), button=3)
        self.window("QMenu")

    def choose(self, words):
        self.open_menu()
        self.click(self.find("QMenu", words, disabled=False))

    def launch_again(self):
        command = [sys.executable, "-m", "wakeline", "desktop"]
        subprocess.run(command, env=self.env, check=True, timeout=60)
        self.await_input()

    def await_input(self):
        self.find("Panel", role="EditableText", focused=True)
        # Qt counts a window as focused before the window manager has made it so.
        eventually(lambda: "Wakeline" in self.desk.do("getwindowfocus", "getwindowname"))

    def opened_links(self):
        return self.links.read_text().split() if self.links.exists() else []
