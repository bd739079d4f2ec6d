"""Drives the real program in a tmux server of its own."""
import os
import shlex
import subprocess
import time

from harness import GCPLOT, environment

PATIENCE_S = 30


def command(*args):
    return shlex.join([str(GCPLOT), *map(str, args)])


class Screen:
    """A shell in a pane. Nothing here is timed: every check waits until it holds."""

    def __init__(self, folder, width=80, height=24):
        self.folder = folder
        self.socket = folder / "tmux"
        self.tmux("new-session", "-d", "-x", width, "-y", height, "-c", folder,
                  "exec env PS1='shell> ' TERM=tmux-256color HISTFILE= bash --norc --noprofile")
        self.expect("shell>")

    def tmux(self, *args):
        return subprocess.run(["tmux", "-u", "-f", os.devnull, "-S", self.socket, *map(str, args)],
                              env=environment(TMUX=None), check=True, capture_output=True,
                              encoding="utf-8", stdin=subprocess.DEVNULL).stdout

    def close(self):
        self.tmux("kill-server")

    def shell(self, line):
        """From a script, so that the command's own text is not on the screen."""
        (self.folder / "line").write_text(line + "\n")
        self.type("clear; . ./line")
        self.press("Enter")

    def start(self, *args, before=""):
        self.shell(f'{before} {command(*args)}; echo "status=$?"')

    def press(self, *keys):
        self.tmux("send-keys", *keys)

    def type(self, text):
        self.tmux("send-keys", "-l", "--", text)

    def mouse(self, button, x, y):
        """Button 0 is a click; 64 and 65 are the wheel. x and y count from 0."""
        sgr = self.ask("mouse_sgr_flag") == "1"
        press = (f"\x1b[<{button};{x + 1};{y + 1}M" if sgr
                 else f"\x1b[M{32 + button:c}{33 + x:c}{33 + y:c}")
        release = press[:-1] + "m" if sgr else f"\x1b[M#{press[-2:]}"
        self.type(press + release if button == 0 else press)

    def resize(self, width, height):
        self.tmux("resize-window", "-x", width, "-y", height)

    def text(self, escapes=False):
        return self.tmux("capture-pane", "-p", *(["-e"] if escapes else []))

    def ask(self, variable):
        return self.tmux("display-message", "-p", f"#{{{variable}}}").strip()

    def until(self, holds):
        deadline = time.monotonic() + PATIENCE_S
        while not holds(text := self.text()):
            assert time.monotonic() < deadline, f"the screen stayed as:\n{text}"
            time.sleep(0.03)
        return text

    def expect(self, *parts):
        return self.until(lambda text: all(part in text for part in parts))

    def expect_gone(self, part):
        return self.until(lambda text: part not in text)

    def pid(self):
        """Of the gcplot that the shell started."""
        return int(subprocess.check_output(["pgrep", "-P", self.ask("pane_pid"), "-x", "gcplot"]))
