# A rule of every kind that a click has to pass.
base: guarded
apps: {allow: [probe], deny: [mousepad, "*office*"]}
windows: {allow: [Probe], deny: [payroll, private]}
regions: [[0, 0, 1000, 900], [1200, 0, 400, 400]]
keys: {deny: [ctrl+q, alt+f4]}
