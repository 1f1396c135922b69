"""Real repositories and files, and a view of what was stored from them."""

import os
import subprocess
import time

from wakeline.store import items

ME = "Ann Potter <ann@example.com>"
OTHER = "Bob Glazer <bob@example.com>"
DAY = 86_400


def write(path, text, days_ago=0):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    if days_ago:
        os.utime(path, (time.time() - days_ago * DAY,) * 2)
    return path


class Repo:
    def __init__(self, path, *clone):
        self.path = path
        path.mkdir(parents=True, exist_ok=True)
        self.git(*(("clone", *clone, ".") if clone else ("init", "-b", "main")))
        self.git("config", "user.name", "Ann Potter")
        self.git("config", "user.email", "ann@example.com")

    def git(self, *words, days_ago=0, committer=None):
        when = f"@{int(time.time() - days_ago * DAY)} +0000"
        env = os.environ | {"GIT_AUTHOR_DATE": when, "GIT_COMMITTER_DATE": when}
        if committer:
            name, email = committer.rstrip(">").split(" <")
            env |= {"GIT_COMMITTER_NAME": name, "GIT_COMMITTER_EMAIL": email}
        command = ["git", "-C", self.path, "-c", "protocol.file.allow=always", *words]
        return subprocess.run(command, check=True, capture_output=True, text=True, env=env).stdout

    def commit(self, message, files=None, days_ago=0, author=ME):
        for name, text in (files or {}).items():
            write(self.path / name, text)
        self.git("add", "-A")
        words = ("commit", "--allow-empty", "-m", message, "--author", author)
        self.git(*words, days_ago=days_ago, committer=OTHER if author == OTHER else None)
        return self.git("rev-parse", "HEAD").strip()


def stored(wakeline, *kinds):
    with wakeline.memory.store.read() as db:
        return items.select(db, kinds=kinds, limit=10_000)


def files(wakeline):
    return {item.data["path"]: item for item in stored(wakeline, "file")}


def texts(wakeline):
    return {path: item.text for path, item in files(wakeline).items()}


def subjects(wakeline):
    return sorted(item.title for item in stored(wakeline, "commit"))
