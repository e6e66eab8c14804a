"""Write a file whole or not at all."""

import glob
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from credit_study.study.messages import StudyError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a private temporary file that replaces `path`, or its link's target, once complete."""
    target = path.resolve()
    scratch = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        for stale in target.parent.glob(f".{glob.escape(target.name)}.[0-9]*.tmp"):
            stale.unlink(missing_ok=True)  # left by a process that was killed
        scratch.touch(0o600, exist_ok=False)
        yield scratch
        _copy_permissions(target, scratch)
        scratch.replace(target)
    except OSError as error:
        raise StudyError(
            f"Cannot write {path}: {error.strerror or error}. "
            "Check that its folder can be written to and has room, and that no program has it open."
        ) from None
    finally:
        with suppress(OSError):  # in a read-only folder, even a missing file cannot be removed
            scratch.unlink()


def _copy_permissions(target: Path, scratch: Path) -> None:
    """Give `scratch` the mode and group of `target`, or the default mode if `target` is new."""
    if not target.exists():
        umask = os.umask(0o077)  # the only portable way to read it is to set it
        os.umask(umask)
        scratch.chmod(0o666 & ~umask)
        return
    status = target.stat()
    mode = stat.S_IMODE(status.st_mode)
    if status.st_gid != scratch.stat().st_gid:
        try:
            os.chown(scratch, -1, status.st_gid)
        except PermissionError:
            mode &= ~stat.S_IRWXG  # those bits were granted to a different group
    scratch.chmod(mode)
