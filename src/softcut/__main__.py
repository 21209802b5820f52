"""`python -m softcut`."""

import sys

from softcut.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
