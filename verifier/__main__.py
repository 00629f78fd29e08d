"""python -m verifier"""

import os
import sys

from verifier.cli import main

if __name__ == "__main__":
    if sys.path[0] == os.getcwd():  # last, or a `checks.py` there would stand in for ours
        sys.path.append(sys.path.pop(0))
    main(prog_name="verifier")
