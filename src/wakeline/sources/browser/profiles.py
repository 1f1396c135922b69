"""Where browsers keep their profiles."""

import os
import sys
from collections.abc import Iterator
from pathlib import Path

HISTORY_FILES = ("History", "places.sqlite")
BOOKMARK_FILES = ("Bookmarks", "AccountBookmarks")  # the second is a signed-in Chrome's

# Below the folder of settings on Linux, on macOS and on Windows.
_FOLDERS = {
    "Chrome": ("google-chrome", "Google/Chrome", "Local/Google/Chrome/User Data"),
    "Chromium": ("chromium", "Chromium", "Local/Chromium/User Data"),
    "Edge": ("microsoft-edge", "Microsoft Edge", "Local/Microsoft/Edge/User Data"),
    "Brave": (
        "BraveSoftware/Brave-Browser",
        "BraveSoftware/Brave-Browser",
        "Local/BraveSoftware/Brave-Browser/User Data",
    ),
    "Vivaldi": ("vivaldi", "Vivaldi", "Local/Vivaldi/User Data"),
    "Opera": ("opera", "com.operasoftware.Opera", "Roaming/Opera Software/Opera Stable"),
    "Yandex": ("yandex-browser", "Yandex/YandexBrowser", "Local/Yandex/YandexBrowser/User Data"),
    "Firefox": ("mozilla/firefox", "Firefox/Profiles", "Roaming/Mozilla/Firefox/Profiles"),
}
_ALSO_ON_LINUX = (
    ("Firefox", ".mozilla/firefox"),
    ("Firefox", "snap/firefox/common/.mozilla/firefox"),
    ("Firefox", "snap/firefox/common/.config/mozilla/firefox"),
    ("Firefox", ".var/app/org.mozilla.firefox/.mozilla/firefox"),
    ("Firefox", ".var/app/org.mozilla.firefox/config/mozilla/firefox"),
    ("Chromium", "snap/chromium/common/chromium"),
    ("Chromium", ".var/app/org.chromium.Chromium/config/chromium"),
    ("Chrome", ".var/app/com.google.Chrome/config/google-chrome"),
)


def installed() -> Iterator[tuple[str, Path]]:
    """Each browser that has been used, with its folder."""
    home = Path.home()
    config = Path(os.environ.get("XDG_CONFIG_HOME") or home / ".config")
    systems = {"darwin": (1, home / "Library/Application Support"), "win32": (2, home / "AppData")}
    column, settings = systems.get(sys.platform, (0, config))
    folders = [(name, settings / paths[column]) for name, paths in _FOLDERS.items()]
    folders += [(name, home / path) for name, path in _ALSO_ON_LINUX]
    return ((name, folder) for name, folder in folders if files_in(folder))


def files_in(place: Path) -> list[Path]:
    """The history and bookmarks of a profile, or of all the profiles of a browser."""
    if place.is_file():
        beside = map(place.with_name, BOOKMARK_FILES if place.name == "History" else ())
        return [place, *filter(Path.is_file, beside)]
    names = (*HISTORY_FILES, *BOOKMARK_FILES)
    return [path for name in names for depth in ("", "*/") for path in place.glob(depth + name)]
