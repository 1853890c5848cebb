"""Runs a command on a terminal of its own, and passes the keys and the screen through."""

import os
import pty
import sys

sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))
