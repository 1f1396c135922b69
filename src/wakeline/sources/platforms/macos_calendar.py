"""Calendar and Reminders, from EventKit. Each has a permission of its own."""

from typing import Any

from wakeline.sources.platforms.macos import ALLOWED, NOT_ASKED, completed, denied

EVENT, REMINDER = 0, 1  # EKEntityType
WRITE_ONLY = 4  # an EKAuthorizationStatus since macOS 14, which asking can still raise
YEAR_SECONDS = 366 * 24 * 3600


class Calendars:
    def __init__(self) -> None:
        from EventKit import EKEventStore
        from Foundation import NSDate

        self._class, self._store = EKEventStore, EKEventStore.alloc().init()
        self._from_now = NSDate.dateWithTimeIntervalSinceNow_

    def events(self) -> list[Any]:
        """From a year ago to a year from now."""
        self._require(EVENT, "requestFullAccessToEventsWithCompletion_", "Calendars")
        window = self._store.predicateForEventsWithStartDate_endDate_calendars_(
            self._from_now(-YEAR_SECONDS), self._from_now(YEAR_SECONDS), None
        )
        return list(self._store.eventsMatchingPredicate_(window) or ())

    def reminders(self) -> list[Any]:
        self._require(REMINDER, "requestFullAccessToRemindersWithCompletion_", "Reminders")
        every = self._store.predicateForRemindersInCalendars_(None)
        [found] = completed(self._store.fetchRemindersMatchingPredicate_completion_, every)
        return list(found or ())

    def _require(self, entity: int, request: str, permission: str) -> None:
        if self._class.authorizationStatusForEntityType_(entity) in (NOT_ASKED, WRITE_ONLY):
            if hasattr(self._store, request):  # since macOS 14
                completed(getattr(self._store, request))
            else:
                completed(self._store.requestAccessToEntityType_completion_, entity)
            self._store = self._class.alloc().init()  # one made before the grant stays empty
        if self._class.authorizationStatusForEntityType_(entity) != ALLOWED:
            raise denied(permission)
