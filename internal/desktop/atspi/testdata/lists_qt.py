"""A long list in Qt. Arguments: table, tree, list or area, and how many rows."""
import sys

from PyQt5 import QtCore, QtWidgets as Qt

kind, numbers = sys.argv[1], range(1, int(sys.argv[2]) + 1)


def say(name):
    print("selected", name, flush=True)


app = Qt.QApplication([])
if kind == "area":
    content = Qt.QWidget()
    layout = Qt.QVBoxLayout(content)
    for i in numbers:
        layout.addWidget(Qt.QPushButton(f"Row {i}", clicked=lambda _, i=i: say(f"Row {i}")))
    view = Qt.QScrollArea()
    view.setWidget(content)
elif kind == "list":
    view = Qt.QListWidget()
    view.addItems(f"Row {i}" for i in numbers)
    view.insertItem(0, "wide " * 40)
    view.setHorizontalScrollBarPolicy(QtCore.Qt.ScrollBarAlwaysOff)
elif kind == "tree":
    view = Qt.QTreeWidget()
    view.setHeaderLabels(["Title", "Note"])
    for i in numbers:
        row = Qt.QTreeWidgetItem(view if i % 10 == 1 else parent, [f"Row {i}", f"Note {i}"])
        if i % 10 == 1:
            parent = row
    view.expandAll()
    view.header().setDefaultSectionSize(350)
else:
    view = Qt.QTableWidget(len(numbers), 2)
    view.setHorizontalHeaderLabels(["Title", "Note"])
    view.horizontalHeader().setDefaultSectionSize(350)
    for i in numbers:
        view.setItem(i - 1, 0, Qt.QTableWidgetItem(f"Row {i}"))
        view.setItem(i - 1, 1, Qt.QTableWidgetItem(f"Note {i}"))
if kind != "area":
    view.selectionModel().currentChanged.connect(lambda index: say(index.data()))

window = Qt.QWidget(windowTitle="Probe")
column = Qt.QVBoxLayout(window)
column.addWidget(Qt.QPushButton("Plain"))
column.addWidget(view)
window.resize(300, 300)
window.show()
app.exec()
