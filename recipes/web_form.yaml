# Chromium is given flags, which guarded alone would refuse.
base: guarded
launch: {allow: [chromium]}
apps: {allow: [chromium]}
