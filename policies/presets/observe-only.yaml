# Looks, waits and checks, and changes nothing but its own screenshots.
name: observe-only
base: guarded
actions:
  deny: [acting, fs.write]
