"""Client drivers for the other trackers. Each must be built and started outside the checkout."""
