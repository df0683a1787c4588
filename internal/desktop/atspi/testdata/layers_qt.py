"""Buttons under other things, in Qt. It prints the clicks that it receives."""
from PyQt5 import QtCore, QtWidgets as Qt


def put(widget, parent, *box):
    widget.setParent(parent)
    widget.setGeometry(*box)
    return widget


def button(label, then=lambda: None):
    widget = Qt.QPushButton(label)
    widget.clicked.connect(lambda: (print("clicked", label, flush=True), then()))
    return widget


def glass(widget):
    widget.setAttribute(QtCore.Qt.WA_TransparentForMouseEvents)
    return widget


app = Qt.QApplication([])
window = Qt.QWidget(windowTitle="Probe")
window.resize(400, 240)

banner = put(Qt.QFrame(autoFillBackground=True), window, 0, 0, 300, 60)
put(Qt.QLabel("Cookies"), banner, 0, 0, 200, 60)
put(button("Accept", banner.hide), banner, 200, 0, 100, 60)
put(button("Buried"), window, 0, 0, 100, 60)
banner.raise_()

put(button("Half"), window, 0, 60, 400, 60)
put(button("Lid"), window, 100, 60, 200, 60)
put(button("Glazed"), window, 0, 120, 400, 60)
put(button("Marked"), window, 0, 180, 400, 60)
put(glass(Qt.QLabel("Draft")), window, 0, 180, 400, 60)
put(glass(Qt.QWidget()), window, 0, 0, 400, 240)
window.show()
app.exec()
