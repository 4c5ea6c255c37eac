"""A Ray cluster that stays on this machine."""

import os
import site
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from solitaire_env import SolitaireError

__all__ = ["private_cluster"]

_LOOPBACK_ONLY = "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"  # Despite its name, it acts on Linux too.


@contextmanager
def private_cluster(nodes: int = 1, cpus: int = 1) -> Iterator[str]:
    """Run Ray on loopback alone, join it, and yield its address. Enter this before importing Ray.

    Left to itself Ray listens on every interface. Even with usage reporting off it reports that,
    and asks three clouds' metadata services where it is. Only a cluster file in the home folder
    stops the asking, so Ray's processes get a home of their own.
    """
    if "ray" in sys.modules and os.environ.get(_LOOPBACK_ONLY) != "0":
        raise SolitaireError("Ray chooses its interfaces on import: import it in private_cluster")
    os.environ[_LOOPBACK_ONLY] = "0"
    short = "/tmp" if os.name == "posix" else None  # Sockets' paths have room for 107 bytes.
    with ExitStack() as stack:
        home = stack.enter_context(TemporaryDirectory(dir=short, ignore_cleanup_errors=True))
        Path(home, "ray_bootstrap_config.yaml").write_text("provider: {type: local}\n")
        stack.enter_context(
            _environment(
                HOME=home,
                USERPROFILE=home,
                PYTHONUSERBASE=site.getuserbase(),
                RAY_TMPDIR=home,
                RAY_USAGE_STATS_ENABLED="0",
                RAY_USAGE_STATS_REPORT_URL="none",
            )
        )
        import ray
        from ray.cluster_utils import Cluster

        cluster = Cluster()
        stack.callback(cluster.shutdown)
        for _ in range(nodes):
            cluster.add_node(num_cpus=cpus, include_dashboard=False)
        ray.init(address=cluster.address)
        stack.callback(ray.shutdown)
        yield cluster.address


@contextmanager
def _environment(**variables: str) -> Iterator[None]:
    before = {name: os.environ[name] for name in variables if name in os.environ}
    os.environ.update(variables)
    try:
        yield
    finally:
        for name in variables:
            os.environ.pop(name, None)
        os.environ.update(before)
