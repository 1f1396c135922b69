"""macOS, through PyObjC."""

import queue
import re
from collections.abc import Callable, Iterator
from typing import Any

from wakeline.core.errors import Unavailable
from wakeline.core.extras import needs_extra
from wakeline.core.patterns import lazy_regex
from wakeline.models.ocr.layout import Box
from wakeline.models.speech import Sound
from wakeline.sources.platforms import Desktop, Window, sound_card
from wakeline.sources.platforms.screenshots import Screenshots

ANSWER_SECONDS = 100
NOT_ASKED, ALLOWED = 0, 3  # for both AVAuthorizationStatus and EKAuthorizationStatus
THERMAL_STATE_SERIOUS = 2
NORMAL_LAYER = 0
# These keep clear windows over the whole display. Notification Center's is not among them, since
# a banner would be read as part of the window beneath it.
OVERLAYS = frozenset({"Dock", "Window Server"})

# Accessibility tells which of their windows are private: by an identifier, or in a longer title.
BROWSERS = frozenset({"Arc", "Dia", "Comet", "Safari"})
NEED_ACCESSIBILITY = frozenset({"Arc", "Dia"})  # nothing else tells, so the user is asked for it
ORDINARY = "bigBrowserWindow"
BROWSER_ANSWER_SECONDS = 0.5
_PRIVATE = lazy_regex(r"incognito|инкогнито|private browsing|частный доступ", re.IGNORECASE)


class MacDesktop:
    def __init__(self) -> None:
        with needs_extra("screen"):
            import ApplicationServices
            import objc
            import Quartz
        self._access, self._has_asked = ApplicationServices, False
        self._quartz, self._pool = Quartz, objc.autorelease_pool
        # Without it there is no error: other programs' windows have no titles and no pixels.
        if not (Quartz.CGPreflightScreenCaptureAccess() or Quartz.CGRequestScreenCaptureAccess()):
            raise denied("Screen Recording")

    def windows(self) -> list[Window]:
        return [window for window, _ in self._layered()]

    def focused(self) -> Window | None:
        # NSWorkspace learns of a new front application only in a run loop; this list needs none.
        normal = (window for window, layer in self._layered() if layer == NORMAL_LAYER)
        return next((window for window in normal if window.title), None)

    def sight(self) -> Screenshots:
        return Screenshots(self.windows)

    def idle_seconds(self) -> float:
        quartz = self._quartz
        state, kinds = quartz.kCGEventSourceStateCombinedSessionState, quartz.kCGAnyInputEventType
        return float(quartz.CGEventSourceSecondsSinceLastEventType(state, kinds))

    def is_locked(self) -> bool:
        with self._pool():
            session = self._quartz.CGSessionCopyCurrentDictionary() or {}
            is_locked = session.get("CGSSessionScreenIsLocked")
            return bool(is_locked or not session.get("kCGSSessionOnConsoleKey"))

    def _layered(self) -> list[tuple[Window, int]]:
        quartz = self._quartz
        which = quartz.kCGWindowListOptionOnScreenOnly | quartz.kCGWindowListExcludeDesktopElements
        with self._pool():
            return [
                (_window(info, self._is_private(info)), int(info["kCGWindowLayer"]))
                for info in quartz.CGWindowListCopyWindowInfo(which, quartz.kCGNullWindowID) or ()
                if info["kCGWindowAlpha"] and info.get("kCGWindowOwnerName") not in OVERLAYS
            ]

    def _is_private(self, info: Any) -> bool | None:
        """Windows are matched by their corner. Of several in one place, any private one counts."""
        access, app = self._access, info.get("kCGWindowOwnerName")
        if app not in BROWSERS or info["kCGWindowLayer"] != NORMAL_LAYER:
            return None
        asks = app in NEED_ACCESSIBILITY and not self._has_asked
        self._has_asked |= asks
        if not access.AXIsProcessTrustedWithOptions({access.kAXTrustedCheckOptionPrompt: asks}):
            return None

        def read(element: Any, attribute: str) -> Any:
            access.AXUIElementSetMessagingTimeout(element, BROWSER_ANSWER_SECONDS)
            return access.AXUIElementCopyAttributeValue(element, attribute, None)[1]

        corner = (info["kCGWindowBounds"]["X"], info["kCGWindowBounds"]["Y"])
        program, names = access.AXUIElementCreateApplication(info["kCGWindowOwnerPID"]), []
        for window in read(program, "AXWindows") or ():
            place = read(window, "AXPosition")
            point = place and access.AXValueGetValue(place, access.kAXValueCGPointType, None)[1]
            if not point or tuple(point) == corner:
                title = (read(window, "AXTitle") or "").removeprefix(info.get("kCGWindowName", ""))
                title = "" if app in NEED_ACCESSIBILITY else title
                names.append(f"{read(window, 'AXIdentifier')} {title}")
        if any(map(_PRIVATE.search, names)):
            return True
        return False if names and all(it.startswith(ORDINARY) for it in names) else None


def _window(info: Any, is_private: bool | None) -> Window:
    x, y, width, height = (int(info["kCGWindowBounds"][k]) for k in ("X", "Y", "Width", "Height"))
    box = Box(x, y, x + width, y + height)
    title = info.get("kCGWindowName", "") if info["kCGWindowLayer"] == NORMAL_LAYER else ""
    app = info.get("kCGWindowOwnerName", "")
    return Window(int(info["kCGWindowNumber"]), str(app), str(title), box, box, is_private)


def desktop() -> Desktop:
    return MacDesktop()


def microphone(device: str) -> Iterator[Sound]:
    with needs_extra("audio"):
        from AVFoundation import AVCaptureDevice, AVMediaTypeAudio
    # A denied microphone gives silence and no error.
    if AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeAudio) == NOT_ASKED:
        completed(AVCaptureDevice.requestAccessForMediaType_completionHandler_, AVMediaTypeAudio)
    if AVCaptureDevice.authorizationStatusForMediaType_(AVMediaTypeAudio) != ALLOWED:
        raise denied("Microphone")
    return sound_card.microphone(device)


def system_audio(device: str) -> Iterator[Sound]:
    if device:  # a virtual device, such as BlackHole
        return sound_card.system_audio(device)
    with needs_extra("audio"):
        from wakeline.sources.platforms.macos_audio import record
    return record()


def is_strained() -> bool:
    from Foundation import NSProcessInfo

    process = NSProcessInfo.processInfo()
    return bool(process.isLowPowerModeEnabled() or process.thermalState() >= THERMAL_STATE_SERIOUS)


def denied(permission: str) -> Unavailable:
    return Unavailable(f"Allow {permission} in System Settings, under Privacy & Security.")


def completed(method: Callable[..., Any], *arguments: Any) -> tuple[Any, ...]:
    """Call a method that ends in a completion handler, and wait for what the handler is given."""
    results: queue.SimpleQueue[tuple[Any, ...]] = queue.SimpleQueue()
    method(*arguments, lambda *given: results.put(given))
    try:
        return results.get(timeout=ANSWER_SECONDS)
    except queue.Empty:
        raise Unavailable("macOS is waiting for an answer to its request for permission.") from None
