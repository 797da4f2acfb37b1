import sys

from lecf_bench.cli import main

sys.exit(main())
