"""Each metric once, as a formula of queries; goals on them; and who can evaluate them."""

from autotune.metrics import definitions as definitions  # importing them registers them
