"""Goal files, the spaces that they allow, the strategies that search them, and a run."""
