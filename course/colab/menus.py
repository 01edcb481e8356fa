"""The commands that a student is told to choose, as their editor names them."""

import sys

RESTART_AND_RUN = "Kernel → Restart Kernel and Run All Cells"
RUN_ABOVE = "Run → Run All Above Selected Cell"
DOWNLOAD = "File → Download → Download .ipynb"  # Colab's alone
IN_COLAB = {
    RESTART_AND_RUN: "Runtime → Restart session and run all",
    RUN_ABOVE: "Runtime → Run before",
    "Run → Run All Cells": "Runtime → Run all",
}


def in_colab() -> bool:
    return "google.colab" in sys.modules


def here(command: str) -> str:
    """Return one of JupyterLab's commands, or Colab's name for it if that is the editor."""
    return IN_COLAB[command] if in_colab() else command
