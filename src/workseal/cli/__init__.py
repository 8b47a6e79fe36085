"""The command line."""

import gc

# Loading a command makes tens of thousands of objects and no garbage. Putting off the first
# collection saves a twentieth of each start.
gc.set_threshold(50_000)
