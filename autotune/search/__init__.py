"""What may change, the annealer, the Optuna sampler and the study."""
