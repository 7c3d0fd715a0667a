"""Builds and runs a C program on c_ref's libraries, as a person would."""

import subprocess

from support import ROOT

WARNINGS = ["-Wall", "-Wextra", "-Werror"]


def link(root, out, source, libraries, sanitizer, defines=()):
    flags = ["-O1", "-g", f"-fsanitize={sanitizer}", "-fno-sanitize-recover=all", *defines]
    archives = [out / f"lib{name}.a" for name in libraries]
    make = ["make", "-C", root / "c_ref", f"OUT={out}", f"CFLAGS={' '.join(flags)} -w", *archives]
    subprocess.run(make, check=True, capture_output=True)
    program = out / "program"
    sources = [f"-I{root}/c_ref/include", ROOT / "tests" / source, *archives, "-pthread"]
    subprocess.run(["cc", *WARNINGS, "-Wpedantic", *flags, *sources, "-o", program], check=True)
    return program


def run(program, *arguments):
    # ThreadSanitizer cannot cope with the address randomisation of newer kernels.
    command = ["setarch", "--addr-no-randomize", program, *arguments]
    return subprocess.run(
        command, capture_output=True, text=True, cwd=program.parent, timeout=120, check=False
    )
