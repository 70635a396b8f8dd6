"""A Chain becomes exact answers to queries. Nothing here knows a game or a metric."""
