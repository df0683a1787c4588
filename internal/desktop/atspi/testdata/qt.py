"""The probe form in Qt. It prints what it receives. Argument: table rows."""
import sys

from PyQt5 import QtWidgets as Qt


def say(*words):
    print(*words, flush=True)


def button(label, then=lambda: None):
    widget = Qt.QPushButton(label)
    widget.clicked.connect(lambda: (say("clicked", label.replace("&", "")), then()))
    return widget


def box(layout, *children):
    widget = Qt.QWidget()
    widget.setLayout(layout)
    for child in children:
        layout.addWidget(child)
    return widget


def ask():
    dialog = Qt.QDialog(window, windowTitle="Question")
    Qt.QVBoxLayout(dialog).addWidget(button("Yes", dialog.accept))
    dialog.exec()


def browse():
    say("file", Qt.QFileDialog.getSaveFileName(window, "Save file")[0])


app = Qt.QApplication(sys.argv)
window = Qt.QMainWindow(windowTitle="Probe")
window.menuBar().addMenu("&File").addAction("&Export", lambda: say("clicked Export"))

bold = Qt.QPushButton("Bold", checkable=True)
bold.toggled.connect(lambda: say("toggled Bold"))
agree = Qt.QCheckBox("Agree")
agree.toggled.connect(lambda: say("toggled Agree"))
city = Qt.QLineEdit()
city.textChanged.connect(lambda text: say("city", text))
count = Qt.QSpinBox()
count.valueChanged.connect(lambda value: say("count", value))
colour = Qt.QComboBox()
colour.addItems(["Red", "Green", "Blue"])
colour.currentTextChanged.connect(lambda text: say("colour", text))
locked = box(Qt.QHBoxLayout(), button("Locked"))
locked.setEnabled(False)
doomed = button("Vanish", lambda: doomed.deleteLater())

tabs = Qt.QTabWidget()
tabs.addTab(button("Front"), "First")
tabs.addTab(button("Rear"), "Second")

tall = Qt.QScrollArea(maximumHeight=90)
tall.setWidget(box(Qt.QVBoxLayout(), Qt.QWidget(minimumHeight=900), button("Far")))

table = Qt.QTableWidget(int(sys.argv[1]), 2, maximumHeight=130)
table.setHorizontalHeaderLabels(["Title", "Note"])
for i in range(table.rowCount()):
    table.setItem(i, 0, Qt.QTableWidgetItem(f"Row {i}"))
    table.setItem(i, 1, Qt.QTableWidgetItem(f"Note {i}"))
table.itemSelectionChanged.connect(lambda: [say("selected", item.text()) for item in table.selectedItems()])

form = Qt.QFormLayout()
right = box(form)
form.addRow("&City:", city)
form.addRow("Secret:", Qt.QLineEdit("hunter2", echoMode=Qt.QLineEdit.Password))
form.addRow("Fixed:", Qt.QLineEdit("as is", readOnly=True))
form.addRow(Qt.QLineEdit(toolTip="Search"))
form.addRow("Count:", count)
form.addRow("Colour:", colour)
form.addRow(tall)
form.addRow(table)
left = box(Qt.QVBoxLayout(), button("&Plain"), bold, agree, locked, doomed, button("Ask", ask), button("Browse", browse), tabs)
window.setCentralWidget(box(Qt.QHBoxLayout(), left, right))
window.show()
app.exec()
