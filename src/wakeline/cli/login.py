"""What a login entry runs: `python -m wakeline.cli.login NAME=VALUE… COMMAND`.

A login has none of the shell's variables, and on Windows an entry has no way to set them.
"""

import os
import sys
from pathlib import Path

from wakeline.cli import main

if __name__ == "__main__":
    for setting in sys.argv[1:-1]:
        name, _, value = setting.partition("=")
        os.environ[name] = value
    del sys.argv[1:-1]
    if sys.stdout is None:  # pythonw.exe has no console
        sys.stdout = sys.stderr = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
    sys.exit(main())
