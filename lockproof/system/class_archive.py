"""Has Java keep TLC's classes ready parsed, which takes a third off a short check."""

import threading
from functools import cache
from pathlib import Path

from lockproof.system.cache import digest
from lockproof.system.paths import cache_folder, scratch_folder, write_files
from lockproof.system.process import Shell
from lockproof.system.toolchain import Tool

# A model that makes TLC load most of its classes.
_WARM_UP = {
    "Warm.tla": """---- MODULE Warm ----
EXTENDS Naturals, Sequences, FiniteSets, TLC
VARIABLE x
Init == x = [b \\in {1, 2} |-> [on |-> FALSE, log |-> <<"">>]]
Next == \\E b \\in DOMAIN x : x' = [x EXCEPT ![b].on = ~@]
Spec == Init /\\ [][Next]_x /\\ WF_x(Next)
Few == Cardinality({b \\in DOMAIN x : x[b].on}) <= 2
Settles == <>[]x[1].on
====
""",
    "Warm.cfg": "SPECIFICATION Spec INVARIANT Few PROPERTY Settles\n",
}
_making = threading.Lock()


def flags(tlc: Tool) -> tuple[str, ...]:
    """Java ignores an archive that is missing or damaged. Before release 13 it makes none."""
    with _making:
        path = _archive(tlc)
    return (f"-XX:SharedArchiveFile={path}", "-XX:+VerifySharedSpaces", "-Xlog:disable")


@cache
def _archive(tlc: Tool) -> Path:
    path = cache_folder("classes") / digest([tlc.identity])
    if not path.exists():
        java, *classpath = tlc.command
        with scratch_folder() as folder:
            write_files(folder, _WARM_UP)
            options = ("-XX:ArchiveClassesAtExit=made.jsa", f"-Djava.io.tmpdir={folder}")
            Shell(folder, 120).run([java, *options, *classpath, "tlc2.TLC", "-tool", "Warm"])
            for made in folder.glob("made.jsa"):
                made.replace(path)
    return path
