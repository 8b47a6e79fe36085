"""`python -m workseal.cli`, for where the `workseal` script isn't on the path."""

from workseal.cli.main import main

main()
