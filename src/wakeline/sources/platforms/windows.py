"""Windows, through its own libraries."""

import ctypes
import sys
from ctypes import byref, sizeof, wintypes
from pathlib import PureWindowsPath
from typing import Any

from wakeline.models.ocr.layout import Box
from wakeline.sources.platforms import USUAL_DPI, Desktop, Window
from wakeline.sources.platforms.screenshots import Screenshots
from wakeline.sources.platforms.sound_card import microphone, system_audio

assert sys.platform == "win32"

__all__ = ["desktop", "is_strained", "microphone", "system_audio"]

DWMWA_EXTENDED_FRAME_BOUNDS, DWMWA_CLOAKED = 9, 14
GWL_EXSTYLE, WS_EX_TRANSPARENT = -20, 0x20
DESKTOP_SWITCHDESKTOP = 0x100
PROCESS_QUERY_LIMITED_INFORMATION = 0x1000
PER_MONITOR_DPI_AWARE = 2
LOCK_SCREEN = "LockApp"

user32, kernel32, dwmapi = map(ctypes.WinDLL, ("user32", "kernel32", "dwmapi"))
user32.GetForegroundWindow.restype = user32.OpenInputDesktop.restype = wintypes.HANDLE
kernel32.OpenProcess.restype = wintypes.HANDLE
_Visitor = ctypes.WINFUNCTYPE(wintypes.BOOL, wintypes.HWND, wintypes.LPARAM)


class _LastInput(ctypes.Structure):
    _fields_ = (("size", wintypes.UINT), ("tick", wintypes.DWORD))


class _PowerStatus(ctypes.Structure):
    _fields_ = (
        ("battery", ctypes.c_ubyte * 3),
        ("is_saving", ctypes.c_ubyte),
        ("lifetimes", wintypes.DWORD * 2),
    )


class WindowsDesktop:
    def __init__(self) -> None:
        ctypes.WinDLL("shcore").SetProcessDpiAwareness(PER_MONITOR_DPI_AWARE)

    def windows(self) -> list[Window]:
        handles: list[int] = []

        def visit(handle: int, _: int) -> bool:
            handles.append(handle)
            return True

        user32.EnumWindows(_Visitor(visit), 0)
        return [_window(each) for each in map(wintypes.HWND, handles) if _is_showing(each)]

    def focused(self) -> Window | None:
        handle = user32.GetForegroundWindow()
        return _window(wintypes.HWND(handle)) if handle else None

    def sight(self) -> Screenshots:
        return Screenshots(self.windows)

    def idle_seconds(self) -> float:
        last = _LastInput(sizeof(_LastInput))
        user32.GetLastInputInfo(byref(last))
        # The count wraps, and an input's own tick may lie a little ahead of it.
        return max(0, ctypes.c_int32(kernel32.GetTickCount() - last.tick).value) / 1000

    def is_locked(self) -> bool:
        if not (handle := user32.OpenInputDesktop(0, False, DESKTOP_SWITCHDESKTOP)):
            return True  # the sign-in desktop has the input
        user32.CloseDesktop(wintypes.HANDLE(handle))
        window = self.focused()
        return bool(window and window.app == LOCK_SCREEN)


def _is_showing(handle: wintypes.HWND) -> bool:
    return bool(
        user32.IsWindowVisible(handle)
        and not user32.IsIconic(handle)
        and not user32.GetWindowLongW(handle, GWL_EXSTYLE) & WS_EX_TRANSPARENT
        and not _attribute(handle, DWMWA_CLOAKED, wintypes.DWORD()).value
    )


def _window(handle: wintypes.HWND) -> Window:
    title, pid = ctypes.create_unicode_buffer(1024), wintypes.DWORD()
    user32.GetWindowTextW(handle, title, len(title))
    user32.GetWindowThreadProcessId(handle, byref(pid))
    frame = wintypes.RECT()
    user32.GetWindowRect(handle, byref(frame))  # with its shadow, should the next call fail
    _attribute(handle, DWMWA_EXTENDED_FRAME_BOUNDS, frame)
    box, app = Box(frame.left, frame.top, frame.right, frame.bottom), _program_of(pid)
    scale = user32.GetDpiForWindow(handle) / USUAL_DPI or 1  # 0 for a window that has closed
    # A program that cannot be named cannot be matched against the rules.
    return Window(handle.value or 0, app, title.value if app else "", box, box, scale=scale)


def _program_of(pid: wintypes.DWORD) -> str:
    process = wintypes.HANDLE(kernel32.OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, False, pid))
    path = ctypes.create_unicode_buffer(1024)
    kernel32.QueryFullProcessImageNameW(process, 0, path, byref(wintypes.DWORD(len(path))))
    kernel32.CloseHandle(process)
    return PureWindowsPath(path.value).stem


def _attribute(handle: wintypes.HWND, which: int, value: Any) -> Any:
    dwmapi.DwmGetWindowAttribute(handle, which, byref(value), sizeof(value))
    return value


def desktop() -> Desktop:
    return WindowsDesktop()


def is_strained() -> bool:
    status = _PowerStatus()
    return bool(kernel32.GetSystemPowerStatus(byref(status)) and status.is_saving)
