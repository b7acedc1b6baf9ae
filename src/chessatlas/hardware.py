"""What this machine has. The `run` script imports this before anything is installed."""

import shutil
import subprocess


def has_nvidia_card() -> bool:
    tool = shutil.which("nvidia-smi")
    return bool(tool) and b"GPU 0" in subprocess.run([str(tool), "-L"], capture_output=True).stdout
