# How each primitive is timed against probe.py: see primitiveCase.
# A case leaves the desktop as it found it. One that takes a duration asks for none.

# Looks
apps.list: {gives: galculator}
clipboard.get: {before: [{op: clipboard.set, args: {text: copied}}], gives: copied}
crop: {args: {image: swatch.png, region: [0, 0, 20, 10], output: cuscript-out/part.png}, gives: '"width":20'}
match_image: {args: {template: swatch.png}, gives: box}
match_image_all: {args: {template: swatch.png}, gives: box}
monitors: {gives: '"w":1920'}
observe: {gives: Remember}
ocr: {gives: Quarterly figures}
pixel: {args: {x: 1800, y: 1000}, gives: "#000000"}
position: {before: [{op: move, args: {x: 800, y: 700}}], gives: '"x":800'}
screenshot: {args: {output: cuscript-out/screen.png}, gives: '"width":1920'}
uia.find: {args: {name: Send}, gives: '"role":"button"'}
uia.find_all: {args: {role: button}, gives: Folder}
uia.inspect: {args: {window: Probe}, gives: Remember}
uia.tree: {gives: Remember}
windows.active: {gives: Probe}
windows.list: {gives: Probe}

# Waits, for what is already so
sleep: {args: {seconds: 0}}
wait_for: {args: {name: Send}, gives: box}
wait_gone: {args: {name: Nowhere}}
wait_idle: {args: {quiet: 0.01}}
wait_image: {args: {template: swatch.png}, gives: box}

# The pointer
click: {args: {name: Send}, status: sent}
double_click: {args: {name: Pad}, status: clicked button 1 x2}
right_click: {args: {name: Pad}, status: clicked button 3 x1}
drag: {args: {from: {name: Pad}, to: {name: Swatch}}, status: dragged button 1 x1}
mouse_down: {args: {name: Pad}, after: [{op: mouse_up}], status: clicked button 1 x1}
mouse_up: {before: [{op: mouse_down, args: {name: Pad}}], status: clicked button 1 x1}
move: {args: {name: Pad}, before: [{op: move, args: {x: 800, y: 700}}], gives: Pad}
scroll: {args: {direction: down, name: Pad}, status: scrolled}
highlight: {args: {name: Send, duration: 0}, gives: Send}

# The keyboard
type_text: {args: {text: Hello there}, status: Hello there}
press: {args: {keys: f5}, status: F5}
hold: {args: {keys: f5, duration: 0}, status: F5}
fill: {args: {name: City, with: Oslo}, status: Oslo}
clipboard.set: {args: {text: copied}}

# Controls
uia.invoke: {args: {name: Send}, status: sent}
uia.set_value: {args: {name: City, with: Lima}, status: Lima}
menu: {args: {path: [File, Export]}, status: exported}
dialog.open:
  args: {path: people.csv}
  before: [{op: uia.invoke, args: {name: Open}}, &chooser {op: wait_for, args: {window: Choose, name: Cancel}}]
  status: people.csv
dialog.save:
  args: {path: cuscript-out/saved.txt}
  before: [{op: uia.invoke, args: {name: Save}}, *chooser]
  status: saved.txt
dialog.folder:
  args: {path: folder}
  before: [{op: uia.invoke, args: {name: Folder}}, *chooser]
  status: folder

# Windows and applications
apps.launch: {args: {app: galculator}, after: [{op: apps.close, args: {app: galculator}}], gives: galculator}
apps.close: {args: {app: galculator}, before: [{op: apps.launch, args: {app: galculator}}], gives: '"closed":true'}
windows.close:
  args: {title: Note}
  before: [&note {op: uia.invoke, args: {window: Probe, name: Note}}, &noteFocused {op: windows.focus, args: {title: Note}}]
  gives: '"closed":true'
windows.focus:
  args: {title: Probe}
  before: [*note, *noteFocused]
  after: [{op: windows.close, args: {title: Note}}]
  gives: '"active":true'
windows.maximize: {args: {title: Probe}, after: [&restore {op: windows.restore, args: {title: Probe}}], gives: maximized}
windows.minimize: {args: {title: Probe}, after: [*restore, {op: windows.focus, args: {title: Probe}}], gives: minimized}
windows.restore: {args: {title: Probe}, before: [{op: windows.maximize, args: {title: Probe}}], gives: '"state":"normal"'}
windows.move: {args: {title: Probe, x: 100, y: 100}, before: [{op: windows.move, args: {title: Probe, x: 200, y: 200}}], gives: '"x":100'}
windows.resize: {args: {title: Probe, w: 500, h: 500}, before: [{op: windows.resize, args: {title: Probe, w: 600, h: 600}}], gives: '"w":500'}

# Checks, of what is already so
expect.to_be_checked: {args: {name: Remember}}
expect.to_be_enabled: {args: {name: Send}}
expect.to_be_focused: {args: {name: City}}
expect.to_be_hidden: {args: {name: Nowhere}}
expect.to_be_visible: {args: {name: Send}}
expect.to_have_count: {args: {role: check_box, expected: 1}}
expect.to_have_text: {args: {name: Send, expected: Send}}
expect.to_have_value: {args: {name: City, expected: Oslo}, before: [{op: uia.set_value, args: {name: City, with: Oslo}}]}
expect.to_match_screenshot: {args: {name: Swatch, baseline: swatch.png}}
expect.to_match_tree: {args: {name: Remember, baseline: remember.txt}}

# Files and secrets
csv.read: {args: {path: people.csv}, gives: Lima}
fs.read: {args: {path: people.csv}, gives: Lima}
fs.write: {args: {path: cuscript-out/total.txt, text: "42"}, gives: total.txt}
secret: {args: {name: BENCH_SECRET}, policy: secret.yaml, gives: BENCH_SECRET}
