"""Runs xterm with the title given. F9 prints what was typed since the last one."""
import json
import os
import sys
import tty

F9 = b"\x1b[20~"

if sys.argv[1] != "inside":
    os.environ["LC_ALL"] = "C.UTF-8"
    os.execvp("xterm", ["xterm", "-e", sys.executable, __file__, "inside", sys.argv[1]])

tty.setraw(0)
# xterm closes inherited files, so this borrows its standard output.
report = open(f"/proc/{os.getppid()}/fd/1", "w")
os.write(1, f"\x1b]2;{sys.argv[2]}\x07".encode())
typed = b""
while chunk := os.read(0, 4096):
    *texts, typed = (typed + chunk).split(F9)
    for text in texts:
        print("text", json.dumps(text.decode().replace("\r", "\n")), file=report, flush=True)
