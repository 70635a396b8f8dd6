"""Sharing the machine's cores."""

# For a worker's environment: BLAS threads would fight the other workers.
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def usable_cores() -> int:
    import loky

    return int(loky.cpu_count())
