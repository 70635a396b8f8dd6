"""What the learner runs compiled."""
