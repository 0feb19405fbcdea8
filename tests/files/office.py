"""Files as LibreOffice saves them."""

import shutil
import subprocess

from tests.support import require


def converted(path, extension):
    require(shutil.which("soffice"), "LibreOffice is not installed")
    profile = f"-env:UserInstallation={(path.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", extension, path.name]
    subprocess.run(command, cwd=path.parent, check=True, capture_output=True, timeout=180)
    return path.with_suffix(f".{extension}")
