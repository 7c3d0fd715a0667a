"""Stages a tree's sinvaladt.c for the stepper, with a model's sizes."""

import re
from dataclasses import dataclass
from pathlib import Path

from lockproof.adapters.job import Sources
from lockproof.errors import ToolError
from lockproof.postgres import racy
from lockproof.postgres.subject import FLAGS, LIBRARY
from lockproof.postgres.tree import Tree

SINVALADT_C = "src/backend/storage/ipc/sinvaladt.c"

SIZES = {
    "MAXNUMMESSAGES": "MODEL_RING_SIZE",
    "MSGNUMWRAPAROUND": "MODEL_WRAPAROUND",
    "CLEANUP_MIN": "MODEL_CLEANUP_MIN",
    "CLEANUP_QUANTUM": "MODEL_CLEANUP_QUANTUM",
    "SIG_THRESHOLD": "MODEL_SIG_THRESHOLD",
    "WRITE_QUANTUM": "MODEL_WRITE_QUANTUM",
}


@dataclass(frozen=True)
class SinvalSubject:
    tree: Tree

    def stage(self, folder: Path, harness: str, copies: int | None) -> Sources:
        text = (self.tree.folder / SINVALADT_C).read_text(errors="surrogateescape")
        for name, size in SIZES.items():
            text, count = re.subn(rf"(?m)^#define {name}\s.*", f"#define {name} {size}", text)
            if count != 1:
                raise ToolError(f"{SINVALADT_C} defines {name} {count} times, so it cannot shrink")
        # The stepper can switch backends only at an atomic access.
        text = racy.relax(text, ["hasMessages"])
        (folder / "sinvaladt.c").write_text(text, errors="surrogateescape")
        (folder / "tree").symlink_to(self.tree.folder)
        (folder / LIBRARY).write_text('#include "process.h"\n#include "sinvaladt.c"\n')
        return Sources(
            LIBRARY, "harness/postgres/sinval_subject.c", FLAGS, "harness/postgres/ring_view.c"
        )
