"""Starting on someone's own computer, where a browser can be opened for them."""

import os
import sys
import webbrowser
from threading import Thread


def is_at_desktop() -> bool:
    """Whether a person started this, at this computer's own screen."""
    has_screen = sys.platform in ("win32", "darwin") or os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    return bool(has_screen) and sys.stderr.isatty() and "SSH_CONNECTION" not in os.environ


def open_browser(link: str) -> Thread:
    """In a thread, because some browsers return only when they are closed."""
    thread = Thread(target=webbrowser.open, args=[link], daemon=True)
    thread.start()
    return thread
