"""The limits on a bot's scratch folder."""

import os

SCRATCH_MB = 64
SCRATCH_FILES = 2000


def fits(scratch: str) -> bool:
    folders, files, size = [scratch], 0, 0
    while folders:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    files += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if files > SCRATCH_FILES or size > SCRATCH_MB << 20:
                        return False
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:  # a folder made so that it cannot be listed could hide anything
            return False
    return True
