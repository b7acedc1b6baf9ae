"""Progress with the time left, as whole lines, so that parallel jobs and logs stay readable."""

import logging
import time

EVERY_SECONDS = 10

LOG = logging.getLogger("chessatlas")
LOG.addHandler(logging.StreamHandler())
LOG.setLevel(logging.INFO)
LOG.propagate = False


def say(message: str) -> None:
    LOG.info(message)


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


class Progress:
    def __init__(self, label: str, total: int) -> None:
        self._label, self._total, self._done, self._note = label, total, 0, ""
        self._said = time.monotonic() - EVERY_SECONDS / 2
        self._pace_from: tuple[float, int] | None = None

    def reach(self, done: int, note: str) -> None:
        """Sets the exact count, and a note for the lines to come."""
        self._done, self._note = done, note

    def update(self, amount: int) -> None:
        self._done += amount
        now = time.monotonic()
        if self._pace_from is None:  # The first part includes compiling, so it sets no pace.
            self._pace_from = now, self._done
        elif now - self._said >= EVERY_SECONDS and self._done < self._total:
            since, done_then = self._pace_from
            left = (now - since) * (self._total - self._done) / max(1, self._done - done_then)
            share = self._done / self._total
            say(f"{self._label}: {share:.0%}, {duration(left)} left{self._note}")
            self._said = now
