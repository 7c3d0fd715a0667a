"""The usual forms of a patch or a tree, on real files. Nothing here is compiled."""

import gzip
import re
import shutil
import time

import pytest
from inputs import mail, result, run
from patching import LOST_WAKEUP, diff_of, edited
from support import LWLOCK_C, SINVALADT_C, assert_refused, lockproof, snapshot

from lockproof.core.errors import InputError

LONG_LINE = "if (check_waiters && mode == LW_SHARED && oldstate != 0 && lock != NULL && mode != 7)"
EDITS = {
    LWLOCK_C: [(LOST_WAKEUP[0], LONG_LINE), ("MAX_SIMUL_LWLOCKS\t200", "MAX_SIMUL_LWLOCKS\t300")],
    SINVALADT_C: [("#define WRITE_QUANTUM 64", "#define WRITE_QUANTUM 32")],
}


def edit(tree, name):
    (tree / name).write_text(edited((tree / name).read_text(), EDITS[name]))


@pytest.fixture(scope="module")
def trees(postgres, tmp_path_factory):
    """Real files in `old`, and in the repository `new` with a commit for each of EDITS."""
    folder = tmp_path_factory.mktemp("a place with spaces")
    for name in ("configure", *EDITS):
        (folder / "old" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(postgres / name, folder / "old" / name)
    (folder / "old/src/include").mkdir()
    new = shutil.copytree(folder / "old", folder / "new")
    run("git", "init", "-q", cwd=new)
    for name in (None, *EDITS):
        if name:
            edit(new, name)
        run("git", "add", ".", cwd=new)
        run("git", "commit", "-qm", "A change\n\nFrom here on it differs.\n- A point", cwd=new)
    return folder


def git_diff(trees, *options):
    return run("git", "diff", *options, "HEAD~2", cwd=trees / "new")


def series(trees):
    return run("git", "format-patch", "--stdout", "-2", cwd=trees / "new")


def plain(trees, option, old="old", new="new"):
    return run("diff", "-r", "-x", ".git", option, old, new, cwd=trees)


def flowed(trees):
    headers = b"From: t@example.invalid\nContent-Type: text/plain; format=flowed\n\n"
    return headers + re.sub(rb"(?m)^ ", b"  ", git_diff(trees))


def archived(trees):
    def wrap(line):
        return re.sub(r"^(.{50,72} )(?=\w)", "\\1\n", line) if len(line) > 80 else line

    lines = git_diff(trees).decode().expandtabs(8).splitlines()
    assert any(wrap(line) != line for line in lines)
    return "\n".join(["Hello, ", "", *map(wrap, lines), "", "Regards"]).encode()


def attached_series(trees):
    parts = [run("git", "diff", f"HEAD~{n}", f"HEAD~{n - 1}", cwd=trees / "new") for n in (1, 2)]
    named = [("v2-0002-b.patch", parts[0]), ("v2-0001-a.patch.gz", gzip.compress(parts[1]))]
    return mail(b"This part is dubious:\n" + parts[0], *named, ("plot.png", b"\x89PNG"))


FORMS = {
    "git diff": git_diff,
    "no prefix": lambda trees: git_diff(trees, "--no-prefix"),
    "format-patch": series,
    "diff -u": lambda trees: plain(trees, "-u"),
    "relative names": lambda trees: plain(trees, "-u", "./old/../old", "./new/../new"),
    "context": lambda trees: plain(trees, "-c"),
    "context with functions": lambda trees: plain(trees, "-cp"),
    "CRLF": lambda trees: series(trees).replace(b"\n", b"\r\n"),
    "gzip": lambda trees: gzip.compress(git_diff(trees)),
    "quoted-printable": lambda trees: mail(git_diff(trees), encoding="quoted-printable"),
    "base64": lambda trees: mail(git_diff(trees), encoding="base64"),
    "flowed": flowed,
    "attached": lambda trees: mail(b"Here.", ("x.diff", plain(trees, "-c"))),
    "attached series": attached_series,
    "mbox": lambda trees: b"From t\n" + mail(b"A cover.") + b"\nFrom t\n" + mail(git_diff(trees)),
    "archive": archived,
}


def assert_is_new(found, trees):
    assert found.touched == sorted(EDITS)
    for name in EDITS:
        assert found.after.read(name).split() == (trees / "new" / name).read_text().split()


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_result(trees, tmp_path, form):
    assert_is_new(result(trees / "old", tmp_path, FORMS[form](trees)), trees)


def test_a_series_may_be_files_a_folder_or_a_list(trees, tmp_path):
    folder = tmp_path / "series folder"
    run("git", "format-patch", "--cover-letter", "-2", "-o", folder, cwd=trees / "new")
    files = sorted(folder.iterdir())[1:]
    assert_is_new(result(trees / "old", tmp_path, *files), trees)
    assert_is_new(result(trees / "old", tmp_path, folder), trees)
    (folder / "series").write_text(f"# only the second\n{files[1].name}\n")
    assert result(trees / "old", tmp_path, folder / "series").touched == [SINVALADT_C]


def test_a_diff_made_in_the_files_own_folder_finds_it(trees, tmp_path):
    shutil.copyfile(trees / "old" / LWLOCK_C, tmp_path / "lwlock.c.orig")
    shutil.copyfile(trees / "new" / LWLOCK_C, tmp_path / "lwlock.c")
    diff = run("diff", "-u", "lwlock.c.orig", "lwlock.c", cwd=tmp_path)
    found = result(trees / "old", tmp_path, diff)
    assert found.after.read(LWLOCK_C) == (tmp_path / "lwlock.c").read_text()


def test_a_branch_is_compared_with_where_it_left_its_base(trees, tmp_path):
    repository = shutil.copytree(trees / "new", tmp_path / "my tree")
    run("git", "checkout", "-qb", "upstream", "HEAD~2", cwd=repository)
    run("git", "rm", "-q", SINVALADT_C, cwd=repository)
    run("git", "commit", "-qm", "Upstream moves on", cwd=repository)
    run("git", "checkout", "-qb", "mine", "@{-1}~1", cwd=repository)
    edit(repository, SINVALADT_C)
    (repository / "src/untracked.h").write_text("")
    (repository / "configure").touch()
    before = snapshot(repository)
    found = result(repository, tmp_path, base="upstream")
    assert found.touched == [*sorted(EDITS), "src/untracked.h"]
    for name in EDITS:
        assert found.before.read(name) == (trees / "old" / name).read_text()
        assert found.after.read(name) == (trees / "new" / name).read_text()
    assert snapshot(repository) == before
    for base, cause in (("no-such", "no-such"), ("--all", "--all")):
        with pytest.raises(InputError, match=cause):
            result(repository, tmp_path, base=base)
    with pytest.raises(InputError, match="empty"):
        result(trees / "new", tmp_path, base="HEAD")


def new_file(name):
    return f"--- /dev/null\n+++ {name}\n@@ -0,0 +1 @@\n+x\n".encode()


def spoilt(diff):
    return diff.replace(b"#define WRITE_QUANTUM 64", b"#define WRITE_QUANTUM 65")


BAD = {
    "in part": (lambda trees: spoilt(git_diff(trees)), "sinvaladt.c: patch does not apply"),
    "context, in part": (lambda trees: spoilt(plain(trees, "-c")), "FAILED"),
    "second of a series": (lambda trees: spoilt(series(trees)), "mail 2 does not apply"),
    "twice": (lambda trees: git_diff(trees) * 2, "does not apply"),
    "context, twice": (lambda trees: (b"From t\n" + mail(plain(trees, "-c"))) * 2, "already"),
    "cut short": (lambda trees: git_diff(trees)[:700], "corrupt patch"),
    "hunk runs on": (lambda trees: git_diff(trees) + b"+lost\n", "runs on past its length"),
    "empty": (lambda trees: b"", "empty"),
    "prose": (lambda trees: mail(b"I forgot the patch."), "no diff"),
    "cancels out": (
        lambda trees: series(trees) + b"From t\n" + mail(git_diff(trees, "-R")),
        "no file changes",
    ),
    "unreadable attachment": (
        lambda trees: mail(b"", ("1.patch", git_diff(trees)), ("2.patch.xz", b"\xfd7zXZ")),
        "2.patch.xz",
    ),
    "damaged gzip": (lambda trees: gzip.compress(git_diff(trees))[:-20], "damaged gzip"),
    "parent folder": (lambda trees: new_file("b/../outside"), "outside the tree"),
    "absolute": (lambda trees: new_file(trees / "outside"), "outside the tree"),
    "link": (
        lambda trees: b"diff --git a/l b/l\nnew file mode 120000\n" + new_file("b/l"),
        "symbolic link",
    ),
    "creates what exists": (lambda trees: new_file("b/configure"), "exists"),
}


@pytest.mark.parametrize("case", BAD)
def test_a_bad_patch_is_refused_with_its_cause(trees, tmp_path, case):
    make, cause = BAD[case]
    before = snapshot(trees)
    with pytest.raises(InputError, match=cause):
        result(trees / "old", tmp_path, make(trees))
    assert snapshot(trees) == before


def test_a_patch_that_is_in_does_not_apply_again_to_code_that_looks_the_same(trees, tmp_path):
    twins = "".join(f"{n}\n" for n in [*range(9), "apart", *range(9)])
    (tree := shutil.copytree(trees / "old", tmp_path / "tree")).joinpath("twins").write_text(twins)
    patch = diff_of(tree, (twins, twins.replace("4", "four", 1)), file="twins").encode()
    assert result(tree, tmp_path, patch).after.read("twins").count("four") == 1
    with pytest.raises(InputError, match="already applied"):
        result(tree, tmp_path, patch, patch)


def test_too_much_input_is_refused_at_once(trees, tmp_path):
    (tmp_path / "bomb").write_bytes(gzip.compress(bytes(2**24)) * 1000)
    started = time.process_time()
    with pytest.raises(InputError, match="20 MB"):
        result(trees / "old", tmp_path, tmp_path / "bomb")
    assert time.process_time() - started < 2


def test_the_command_reads_standard_input_and_exits_with_2(trees):
    text = spoilt(git_diff(trees)).decode()
    done = lockproof("review", "--postgres", trees / "old", "-", stdin=text)
    assert_refused(done, "standard input does not apply")


def test_a_tree_that_is_missing_too_old_or_not_postgresql_is_refused(trees, tmp_path):
    old = shutil.copytree(trees / "old", tmp_path / "old")
    (old / "configure").write_text("PACKAGE_STRING='PostgreSQL 14.2'\n")
    for tree, cause in ((tmp_path / "no", "not a folder"), (tmp_path, "no configure"), (old, "15")):
        with pytest.raises(InputError, match=cause):
            result(tree, tmp_path)


def test_a_build_folder_stands_for_its_source(trees, tmp_path):
    (tmp_path / "build/src").mkdir(parents=True)
    (tmp_path / "build/src/Makefile.global").write_text(f"abs_top_srcdir = {trees / 'old'}\n")
    assert_is_new(result(tmp_path / "build", tmp_path, git_diff(trees)), trees)
