import sys

from wakeline.cli import main

sys.exit(main())
