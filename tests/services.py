"""A Dask cluster and a PostgreSQL server of our own, on the loopback address."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from contextlib import ExitStack, contextmanager
from glob import glob
from importlib.util import find_spec
from pathlib import Path

from tests.helpers import needs
from tests.killing import wait_until

PASSWORD = "sw0rdfish"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def started(command, **options):
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(list(map(str, command)), **(quiet | options)) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def dask_cluster(folder, workers=2, environment=None):
    """Gives the scheduler's address, and the processes: the workers, and last the scheduler."""
    needs(find_spec("distributed"), "Dask")
    dask, info = [sys.executable, "-m", "dask"], folder / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
    with ExitStack() as stack:
        scheduler = stack.enter_context(
            started([*dask, "scheduler", *local, "--port", 0, "--scheduler-file", info])
        )
        wait_until(lambda: info.exists() and info.read_text().endswith("}"))
        address = json.loads(info.read_text())["address"]
        worker = [
            *dask,
            "worker",
            address,
            *local,
            "--no-nanny",
            "--nthreads",
            1,
            "--local-directory",
            folder,
        ]
        options = {"env": os.environ | (environment or {}), "cwd": folder}
        each = [stack.enter_context(started(worker, **options)) for _ in range(workers)]
        yield address, [*each, scheduler]


@contextmanager
def postgres():
    """Gives the URL, and a function that starts or stops the server."""
    needs(find_spec("psycopg"), "psycopg")
    found = [*glob("/usr/lib/postgresql/*/bin/initdb"), shutil.which("initdb")]
    programs = Path(needs(found[0], "PostgreSQL")).parent
    user, port = "postgres" if os.geteuid() == 0 else None, free_port()  # it won't run as root
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        def run(program, *words, check=True):
            command = [programs / program, "-D", f"{folder}/data", *words]
            subprocess.run(command, user=user, cwd=folder, check=check, stdout=subprocess.DEVNULL)

        def switch(on):
            options = f"-p {port} -c listen_addresses=127.0.0.1 -k {folder}"
            words = (
                ["-o", options, "-l", f"{folder}/log", "start"]
                if on
                else ["-m", "immediate", "stop"]
            )
            run("pg_ctl", "-w", *words, check=on)

        run("initdb", "-U", "designer", "-A", "scram-sha-256", f"--pwfile={folder}/password")
        switch(True)
        try:
            yield f"postgresql://designer:{PASSWORD}@127.0.0.1:{port}/postgres", switch
        finally:
            switch(False)
