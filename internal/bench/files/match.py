"""Finds a picture with OpenCV. Arguments: grey or colour, the screenshot, the template, the threshold."""

import cv2

from timing import ARGS, report

mode, screen_path, template_path, threshold = ARGS
flag = cv2.IMREAD_GRAYSCALE if mode == "grey" else cv2.IMREAD_COLOR
screen, template = cv2.imread(screen_path, flag), cv2.imread(template_path, flag)


def find() -> dict[str, dict[str, int]] | None:
    _, score, _, (x, y) = cv2.minMaxLoc(cv2.matchTemplate(screen, template, cv2.TM_CCOEFF_NORMED))
    if score < float(threshold):
        return None
    return {"box": {"x": x, "y": y, "w": template.shape[1], "h": template.shape[0]}}


report(find)
