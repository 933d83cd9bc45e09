"""Starting and ending a pool of workers."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from arena.files import folder_for_bots
from arena.workers.jobs import WorkerPool
from arena.workers.local import LocalPool, usable_cores


@contextmanager
def open_pool(
    workspace: Path, size: int | None, *, cluster: str | None = None, within: Path | None = None
) -> Iterator[WorkerPool]:
    """No bot may read `workspace`. The pool's own folder is made `within` this one."""
    with folder_for_bots(within) as folder:
        pool: WorkerPool
        if cluster:
            from arena.workers.cluster import ClusterPool

            pool = ClusterPool(cluster, folder)
        else:
            pool = LocalPool(size or usable_cores(), folder, workspace.resolve())
        try:
            yield pool
        except BaseException:
            pool.close(gently=False)
            raise
        pool.close(gently=True)
