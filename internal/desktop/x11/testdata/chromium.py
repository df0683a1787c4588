"""Runs Chromium, offline, with the title given. F9 prints its text and clears it."""
import json
import os
import pathlib
import re
import subprocess
import sys
import urllib.parse

page = pathlib.Path(os.environ["HOME"], "page.html")
page.write_text(
    """<textarea id="field" rows="15" cols="40" spellcheck="false"></textarea><script>
field.onfocus = () => document.title = %s;
field.onkeydown = event => {
  if (event.key == "F9") {
    console.log("typed:" + encodeURIComponent(field.value) + ":");
    field.value = "";
  } else if (event.key == "Tab") {
    field.value += "\\t";
    event.preventDefault();
  }
};
field.focus();
</script>"""
    % json.dumps(sys.argv[1])
)
browser = subprocess.Popen(
    ["chromium", "--no-sandbox", "--no-first-run", "--disable-gpu", "--password-store=basic", "--enable-logging=stderr",
     "--disable-background-networking", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND",
     "--window-size=500,400", f"--app={page.as_uri()}"],
    stderr=subprocess.PIPE,
    text=True,
)
for line in browser.stderr:
    if typed := re.search("typed:(.*?):", line):
        print("text", json.dumps(urllib.parse.unquote(typed[1])), flush=True)
