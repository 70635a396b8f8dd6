"""Ways to come up with candidates: annealing, listing them all, and racing a model's."""
