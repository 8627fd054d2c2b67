import sys

from mapcheck.cli import main

sys.exit(main())
