"""Making sure that a process ends."""

import multiprocessing
import os
import threading

EXIT_SECONDS = 28


def exit_in_time() -> None:
    """Bound a shutdown, which would otherwise wait for ever on a frozen database."""
    timer = threading.Timer(EXIT_SECONDS, os._exit, [1])
    timer.daemon = True
    timer.start()


def exit_with_parent() -> None:
    """If `multiprocessing` started this process, it ends when its parent does."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
