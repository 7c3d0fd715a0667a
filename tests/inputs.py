"""A toy tree, and makers of the diffs, mails and archives that change it."""

import difflib
import io
import os
import subprocess
import tarfile
import zipfile
from email.message import EmailMessage

from lockproof.patching.request import Request

FILE = "src/backend/toy/toy.c"
TEXT = "".join(f"\tstep({n});\n" for n in range(1, 61))


def run(*command, cwd):
    identity = ["-c", "user.name=t", "-c", "user.email=t@example.invalid"]
    command = ["git", *identity, *command[1:]] if command[0] == "git" else command
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {"GIT_CONFIG_GLOBAL": os.devnull, "LC_ALL": "C"}
    done = subprocess.run(command, cwd=cwd, capture_output=True, env=env, check=False)
    assert done.returncode == (command[0] == "diff"), done.stderr
    return done.stdout


def write(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data.encode() if isinstance(data, str) else data)
    return folder


def toy_tree(folder):
    configure = "PACKAGE_STRING='PostgreSQL 18.0'\n"
    return write(folder, {"configure": configure, FILE: TEXT, "src/include/toy.h": "one\n"})


def result(tree, scratch, *patches, base=None):
    """Each patch is a path, the bytes of a file, or the files of a folder."""
    paths = []
    for number, patch in enumerate(patches):
        paths.append(scratch / f"input {number}" if isinstance(patch, bytes | dict) else patch)
        if isinstance(patch, bytes):
            paths[-1].write_bytes(patch)
        elif isinstance(patch, dict):
            write(paths[-1], patch)
    return Request(tree, tuple(paths), base).trees(scratch)


def diff(old, new, file=FILE, context=3, form=difflib.unified_diff):
    lines = old.splitlines(True), new.splitlines(True)
    return "".join(form(*lines, f"a/{file}", f"b/{file}", n=context)).encode()


def marked(*marks):
    """The toy file with a line for each mark, a letter from a to e, far from the others."""
    text = TEXT
    for mark in marks:
        line = f"\tstep({5 + 10 * 'abcde'.index(mark)});\n"
        text = text.replace(line, f"{line}\tmark_{mark} = p->x & 1;\n")
    return text


A, B, C, D = (diff(TEXT, marked(mark)) for mark in "abcd")


def message(body=b"Hello.", *attachments, subject="A patch", encoding="8bit", kind="plain", **more):
    it = EmailMessage()
    it["From"], it["Subject"] = "t@example.invalid", subject
    for name, value in more.items():
        it[name] = value
    it.set_content(body.decode(), kind, cte=encoding)
    for name, data in attachments:
        if isinstance(data, bytes):
            it.add_attachment(data, "application", "octet-stream", filename=name)
        else:
            it.add_attachment(data, filename=name)
    return it


def mail(*arguments, **options):
    return bytes(message(*arguments, **options))


def mbox(*mails):
    return b"".join(b"From t Thu Jan  1 00:00:00 2026\n%s\n" % it for it in mails)


def commit(subject, text):
    """As `git format-patch` writes it."""
    top = f"From {'1' * 40} Mon Sep 17 00:00:00 2001\nFrom: t\nSubject: {subject}\n\nWhy.\n---\n"
    return top.encode() + text + b"-- \n2.40.0\n\n"


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def tarred(files):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as archive:
        for name, data in files.items():
            (member := tarfile.TarInfo(name)).size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return buffer.getvalue()
