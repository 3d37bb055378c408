"""The `essaygrader` command, with two methods that a test can watch, hold in mid-job, and have kill their worker.

Both count words as `wdmidf` does. `SLOW` claims to need a model, so it takes the path through chunks.
Every address that the process looks up, listens on or sends to is noted too.
"""

import json
import os
import signal
import sys
import time
from pathlib import Path

import django

from essaygrader.cli import main
from scoring.published.overlap import WdmIdf
from scoring.registry import CLASSES

QUICK, SLOW = "wd", "wdvec"
DEADLY = "この答案はワーカーを止める。"


def pass_gate(name, texts):
    """Note the visit, and wait for as long as the gate's file names words that one of the texts has."""
    folder = Path(os.environ["GATES"])
    with (folder / f"{name}.visits").open("a") as visits:
        visits.write(json.dumps({"pid": os.getpid(), "texts": texts}) + "\n")
    try:
        while (folder / name).read_text(encoding="utf-8") in "".join(texts):
            time.sleep(0.05)
    except FileNotFoundError:
        pass


class Quick(WdmIdf):
    gate = QUICK

    def measure(self, prompt, answers, options, progress):
        pass_gate(self.gate, list(answers))
        if DEADLY in answers:
            os.kill(os.getpid(), signal.SIGKILL)
        return super().measure(prompt, answers, options, progress)


class Slow(Quick):
    gate = SLOW

    def models(self, prompt, options):
        return ("stand-in",)


def hold_import(**kwargs):
    pass_gate("import", [])  # The essays are written, but not yet committed.


def hold_scores(**kwargs):
    pass_gate("storing", [])  # The worker holds the exam.


def note_addresses(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto"):
        pass_gate("network", [arguments[1][0]])
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        pass_gate("network", [str(arguments[0])])


if __name__ == "__main__":
    sys.addaudithook(note_addresses)
    CLASSES.update({QUICK: "__main__:Quick", SLOW: "__main__:Slow"})
    django.setup()
    from essaygrader.autoscore.signals import prompt_scored
    from essaygrader.exams.signals import prompt_changed

    prompt_changed.connect(hold_import)
    prompt_scored.connect(hold_scores)
    main()
