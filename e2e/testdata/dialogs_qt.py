"""A Qt window whose buttons open the three file dialogs. It prints what is chosen."""
from PyQt5 import QtWidgets as Qt

app = Qt.QApplication([])
window = Qt.QWidget(windowTitle="Pad")
row = Qt.QHBoxLayout(window)
for name, ask in (
    ("Open", lambda: Qt.QFileDialog.getOpenFileName(window)[0]),
    ("Save", lambda: Qt.QFileDialog.getSaveFileName(window)[0]),
    ("Folder", lambda: Qt.QFileDialog.getExistingDirectory(window)),
):
    row.addWidget(Qt.QPushButton(name, clicked=lambda _, ask=ask: print("file", ask(), flush=True)))
window.show()
app.exec()
