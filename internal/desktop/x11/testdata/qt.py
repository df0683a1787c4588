"""A Qt window with the title given. F9 prints its text and clears it."""
import json
import sys

from PyQt5.QtCore import Qt
from PyQt5.QtWidgets import QApplication, QPlainTextEdit


class Editor(QPlainTextEdit):
    def keyPressEvent(self, event):
        if event.key() == Qt.Key_F9:
            print("text", json.dumps(self.toPlainText()), flush=True)
            self.clear()
        else:
            super().keyPressEvent(event)


app = QApplication([])
editor = Editor(windowTitle=sys.argv[1])
editor.show()
app.exec_()
