"""Captures the screen. Arguments: the method, and the PNG file to leave."""

import cv2
import numpy
from PIL import Image, ImageGrab

from timing import ARGS, report

method, path = ARGS
if method.startswith("mss"):
    import mss

    grabber = mss.mss()
    monitor = grabber.monitors[0]


def write(pixels: object, conversion: int) -> None:
    # OpenCV's default PNG settings are its fastest.
    cv2.imwrite(path, cv2.cvtColor(numpy.asarray(pixels), conversion))


def save(picture: Image.Image) -> None:
    picture.save(path, compress_level=1)


match method:
    case "pillow":
        report(ImageGrab.grab, save)
    case "pillow_png":
        report(lambda: save(ImageGrab.grab()))
    case "pillow_opencv_png":
        report(lambda: write(ImageGrab.grab(), cv2.COLOR_RGB2BGR))
    case "mss":
        report(lambda: grabber.grab(monitor), lambda frame: write(frame, cv2.COLOR_BGRA2BGR))
    case "mss_opencv_png":
        report(lambda: write(grabber.grab(monitor), cv2.COLOR_BGRA2BGR))
