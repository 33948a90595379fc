"""The positions that keep the package at work while a test interrupts, forks or exits."""

# These five men take far longer to solve than a test takes to stop that.
SLOW = "8/8/3k4/1p6/4P2P/4K3/8/8 w"
# No proof of this position ends while a test looks on. With more men, it might be given up at once.
ENDLESS = "r5k1/p4ppp/8/8/8/8/P4PPP/R5K1 w"
