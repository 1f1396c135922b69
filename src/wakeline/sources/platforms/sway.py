"""Where sway's windows lie, from its IPC, and pictures of a display, from grim through a pipe."""

import json
import os
import socket
import struct
import subprocess
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from wakeline.core.errors import Unavailable
from wakeline.models.ocr.layout import Box
from wakeline.sources.platforms import Pixels, Window
from wakeline.sources.platforms.compositor import (
    ANSWER_SECONDS,
    Compositor,
    connected,
    while_connected,
)

Node = dict[str, Any]

_HEADER = struct.Struct("=6sII")  # the magic, the payload's length and its type
_GET_TREE = _HEADER.pack(b"i3-ipc", 0, 4)
_PEER = struct.Struct("=iII")  # process, user and group


def socket_of(compositor: Compositor) -> socket.socket | None:
    """Its IPC, if it is sway. SWAYSOCK alone may be unset, or name an outer or earlier session."""
    process, user, _ = peer = _peer_of(compositor.socket)
    usual = compositor.path.with_name(f"sway-ipc.{user}.{process}.sock")
    path = usual if usual.exists() else Path(os.environ.get("SWAYSOCK") or usual)
    try:
        connection = connected(path)
    except Unavailable:
        return None
    return connection if _peer_of(connection) == peer else None


class Sway:
    """Boxes are in the pixels of the focused display, which is the only one that is read."""

    def __init__(self, connection: socket.socket) -> None:
        self._socket, self._incoming = connection, connection.makefile("rb")

    def windows(self) -> list[Window]:
        displays = self._displays()
        if not (display := _focused_among(displays)):
            return []
        scale = display["scale"]
        # What floats over from another display may lie at any depth, so it is taken to be on top.
        strays = (_floating(each, scale) for each in displays if each is not display)
        covers = [replace(window, title="") for each in strays for window in each]
        tiled = (window for space in display["nodes"] for window in _windows(space, scale))
        return [*covers, *_floating(display, scale), *tiled]

    def focused(self) -> Window | None:
        """None too while a locker or a launcher has the keyboard."""
        if display := _focused_among(self._displays()):
            node = next(each for each in _nodes(display) if each["focused"])
            return next(_windows(node, display["scale"]), None) if "pid" in node else None
        return None

    def shoot(self, window: Window) -> tuple[Box, Pixels]:
        from PIL import Image

        displays = self._displays()
        holders = (it for it in displays if any(node["id"] == window.id for node in _nodes(it)))
        if not (display := next(holders, None)):  # the window has just closed
            return Box(0, 0, 0, 0), np.zeros((0, 0), np.uint32)
        _, size, _, colours = _grim(display).split(b"\n", 3)
        width, height = map(int, size.split())
        picture = Image.frombytes("RGB", (width, height), colours).tobytes("raw", "BGRX")
        left, top, *_ = _box(display["rect"], display["scale"])
        frame = np.frombuffer(picture, np.uint32).reshape(height, width)
        return Box(left, top, left + width, top + height), frame

    def _displays(self) -> list[Node]:
        """Those that are switched on."""
        with while_connected():
            self._socket.sendall(_GET_TREE)
            _, length, _ = _HEADER.unpack(self._incoming.read(_HEADER.size))
            tree = json.loads(self._incoming.read(length).decode(errors="replace"))
        return [each for each in tree["nodes"] if each.get("power", each.get("dpms"))]


def _grim(display: Node) -> bytes:
    command = ["grim", "-t", "ppm", "-s", str(display["scale"]), "-o", display["name"], "-"]
    try:
        return subprocess.check_output(command, stderr=subprocess.DEVNULL, timeout=ANSWER_SECONDS)
    except FileNotFoundError:
        raise Unavailable("Reading the screen in sway needs grim. Install that package.") from None
    except subprocess.SubprocessError:
        raise Unavailable("The screen cannot be captured.") from None


def _peer_of(connection: socket.socket) -> tuple[int, ...]:
    return _PEER.unpack(connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _PEER.size))


def _nodes(node: Node) -> Iterator[Node]:
    yield node
    for child in (*node["nodes"], *node["floating_nodes"]):
        yield from _nodes(child)


def _focused_among(displays: list[Node]) -> Node | None:
    return next((it for it in displays if any(node["focused"] for node in _nodes(it))), None)


def _floating(display: Node, scale: float) -> Iterator[Window]:
    """From front to back. A group of windows also hides what is behind its tabs."""
    for space in display["nodes"]:
        for node in reversed(space["floating_nodes"]):
            yield from (windows := list(_windows(node, scale)))
            if windows and node["nodes"]:
                outline = _outline(node, scale)
                yield Window(node["id"], "", "", outline, outline)


def _windows(node: Node, scale: float) -> Iterator[Window]:
    if node.get("visible") and "pid" in node:
        outer, inner = node["rect"], node["window_rect"]
        box = _box(inner | {axis: outer[axis] + inner[axis] for axis in "xy"}, scale)
        app = node["app_id"] or node.get("window_properties", {}).get("class")  # under XWayland
        outline = _outline(node, scale)
        yield Window(node["id"], app or "", node["name"] or "", box, outline, scale=scale)
    for child in node["nodes"]:
        yield from _windows(child, scale)


def _outline(node: Node, scale: float) -> Box:
    """A node's rectangle leaves out its title bar."""
    rect, bar = node["rect"], node["deco_rect"]["height"]
    return _box(rect | {"y": rect["y"] - bar, "height": rect["height"] + bar}, scale)


def _box(rect: Node, scale: float) -> Box:
    edges = (rect["x"], rect["y"], rect["x"] + rect["width"], rect["y"] + rect["height"])
    return Box(*(round(edge * scale) for edge in edges))
