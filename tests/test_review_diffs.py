"""One diff lands whole and in its place, or is refused; and git sees the tree as it is."""

import difflib
import re
import shutil

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from inputs import FILE, TEXT, A, B, commit, diff, marked, result, run, toy_tree, write
from support import snapshot

from lockproof.core.errors import InputError
from lockproof.system.process import Shell

HEADER = "src/include/toy.h"
CONTEXT_B = diff(TEXT, marked("b"), form=difflib.context_diff)
BARE = diff(TEXT, marked("a", "b"), context=0)
SUMMARY = b" 1 file changed, 2 insertions(+)\n\n"


@pytest.fixture
def tree(tmp_path):
    return toy_tree(tmp_path / "tree")


@pytest.fixture
def repository(tree):
    for command in ("init -q", "add .", "commit -qm base"):
        run("git", *command.split(), cwd=tree)
    return tree


def git_diff(repository, *options):
    """Of the changes in the repository, which it takes back."""
    run("git", "add", "-A", cwd=repository)
    text = run("git", "diff", "--cached", *options, cwd=repository)
    run("git", "reset", "-q", "--hard", cwd=repository)
    return text


TAKEN = {
    "unified, then context": (A + CONTEXT_B, "ab", ""),
    "context, then unified": (CONTEXT_B + A, "ab", ""),
    "no context": (BARE, "ab", "by their numbers alone"),
    "no context, diff -C0": (
        diff(TEXT, marked("a"), context=0, form=difflib.context_diff),
        "a",
        "alone",
    ),
    "prose after": (A + b"\nStill to do:\n- tests;\n+1\n", "a", "such as '- tests;'"),
    "a file left out": (b"Only in /home/me/src: new.c\n" + A, "a", "does not hold: new.c"),
    "a binary file left out": (A + b"Binary files a/x and b/x differ\n", "a", "does not hold: x"),
    "edited since": (commit("[PATCH] x", SUMMARY + A), "a", "counts more changes"),
    "interdiff": (commit("[PATCH v2] x", b"Interdiff:\n  @@ -1 +1 @@\n\n" + A), "a", ""),
    "made in a subfolder": (A.replace(b"src/backend/", b""), "a", "start from src/backend."),
}
REFUSED = {
    "change after a blank line": (A + b"\n+\tlost();\n", "outside every hunk: . lost"),
    "hunk after prose": (A + b"\nAnd:\n" + B[B.index(b"@@") :], "fragment without header"),
    "damaged heading": (A + b"\n@@ -15,2 +15,3\n x\n+y\n", "corrupt patch"),
    "context hunk runs on": (CONTEXT_B + b"+ lost\n", "runs on past its length"),
    "wrapped last line": (BARE.replace(b"mark_b =", b"mark_b\n="), "may be wrapped"),
    "indented": (A + b"\nAnd:\n" + B.replace(b"\n", b"\n    "), "indented"),
    "default format": (A + b"diff a/x b/x\n1a2\n> x\n", "diff -u"),
    "colour": (A.replace(b"@@ -", b"\x1b[36m@@ -"), "colour"),
    "merge": (A + b"diff --cc x\n", "merge"),
    "cut between hunks": (SUMMARY + A, "cut short"),
    "cut after a heading": (A + b"diff --git a/x b/x\n", "git reads 1|lacks filename"),
    "no context, past the end": (BARE.replace(b"-15,0 +17", b"-95,0 +97"), "does not fit"),
    "no context, a hunk cut out": (BARE.replace(b"+17", b"+27"), "numbers disagree"),
    "no context, moved": (
        diff("x\n" + TEXT, "x\n" + TEXT.replace("(9)", "()"), context=0),
        "not fit",
    ),
    "diff -C0, moved": (
        diff("x\n" + TEXT, "x\n" + TEXT.replace("(9)", "()"), context=0, form=difflib.context_diff),
        "does not fit",
    ),
}


@pytest.mark.parametrize("case", TAKEN)
def test_a_diff_lands_and_what_it_lacks_is_reported(tree, tmp_path, case):
    text, marks, said = TAKEN[case]
    found = result(tree, tmp_path, text)
    assert found.after.read(FILE) == marked(*marks)
    assert said in " ".join(found.notes) if said else not found.notes


@pytest.mark.parametrize("case", REFUSED)
def test_a_diff_that_would_land_in_part_or_astray_is_refused(tree, tmp_path, case):
    text, cause = REFUSED[case]
    with pytest.raises(InputError, match=cause):
        result(tree, tmp_path, text)


lines = st.lists(
    st.sampled_from(["a;", "b;", "", "-- x", "++ y", "*** z", "! w"]), min_size=1, max_size=14
)


@settings(max_examples=60, deadline=None, derandomize=True)
@given(lines, lines, st.sampled_from(["-U0", "-U1", "-U3", "-C0", "-C1", "-C3"]))
def test_what_diff_writes_gives_the_new_file(tmp_path_factory, old, new, option):
    assume(old != new)
    folder = tmp_path_factory.mktemp("diff")
    old, new = ("".join(f"{line}\n" for line in it) for it in (old, new))
    write(toy_tree(folder / "a"), {FILE: old})
    write(folder / "b", {FILE: new})
    text = run("diff", option, f"a/{FILE}", f"b/{FILE}", cwd=folder)
    try:
        landed = result(folder / "a", folder, text).after.read(FILE)
    except InputError as error:
        # With no context, lines that are added next to their like may be in already.
        # And GNU patch cannot read the removals that diff -C0 writes.
        if option[-1] != "0" or not re.search("already applied|mangled", str(error)):
            raise
    else:
        assert landed == new


def test_lines_with_no_context_go_only_into_the_file_that_they_were_made_for(repository, tmp_path):
    text = git_diff(write(repository, {FILE: marked("a", "c")}), "-U0")
    found = result(repository, tmp_path, text)
    assert (found.after.read(FILE), found.notes) == (marked("a", "c"), ())
    for twice in (text, BARE):
        with pytest.raises(InputError, match="already applied"):
            result(repository, tmp_path, twice, twice)
    with pytest.raises(InputError, match="another version"):
        result(repository, tmp_path, B, text)


def test_lines_with_no_context_are_removed_from_their_own_place(tree, tmp_path):
    write(tree, {FILE: "x\ny\nx\ny\nx\n"})
    heading = f"--- a/{FILE}\n+++ b/{FILE}\n@@ -3 +2,0 @@\n-x\n".encode()
    assert result(tree, tmp_path, heading).after.read(FILE) == "x\ny\ny\nx\n"


def test_renames_deletions_modes_and_binary_files(repository, tmp_path):
    (repository / FILE).unlink()
    (repository / HEADER).unlink()
    (repository / "configure").chmod(0o755)
    write(repository, {"src/backend/né w.c": marked("a"), "src/x.bin": b"\0\r\n", "src/empty": ""})
    found = result(repository, tmp_path, git_diff(repository, "--binary", "-M"))
    wanted = {"src/backend/né w.c": marked("a"), "src/x.bin": "\0\r\n", "src/empty": ""}
    assert {it: found.after.read(it) for it in found.touched} == {
        FILE: None,
        HEADER: None,
        **wanted,
    }
    assert "mode of configure" in found.notes[0]
    with pytest.raises(InputError, match="binary patch"):
        result(repository, tmp_path, git_diff(write(repository, {"src/x.bin": b"\0"})))


@pytest.mark.parametrize("options", [(), ("--no-prefix",)])
def test_new_files_keep_their_folders(repository, tmp_path, options):
    text = git_diff(write(repository, {"src/new/configure": "x\n"}), *options)
    assert result(repository, tmp_path, text).touched == ["src/new/configure"]


def test_a_name_that_fits_two_folders_is_refused(tree, tmp_path):
    write(tree, {"contrib/other/toy.c": TEXT})
    with pytest.raises(InputError, match="each of contrib/other and src/backend/toy"):
        result(tree, tmp_path, diff(TEXT, marked("a"), file="toy.c"))


def test_no_tool_sees_the_callers_language_or_repository(tmp_path, monkeypatch):
    for name in ("LANGUAGE", "GIT_DIR", "GIT_INDEX_FILE", "POSIXLY_CORRECT"):
        monkeypatch.setenv(name, "de")
    assert "=de\n" not in Shell(tmp_path, 60).must_run(["env"])


@pytest.mark.parametrize("mark", ["--assume-unchanged", "--skip-worktree"])
def test_a_base_shows_changes_that_git_was_told_to_overlook(
    repository, tmp_path, mark, monkeypatch
):
    run("git", "update-index", mark, FILE, cwd=repository)
    monkeypatch.setenv("GIT_DIR", str(tmp_path / "another"))
    found = result(write(repository, {FILE: marked("a")}), tmp_path, base="HEAD")
    assert (found.touched, found.before.read(FILE)) == ([FILE], TEXT)


def test_what_a_sparse_checkout_leaves_out_is_not_a_change(repository, tmp_path):
    run("git", "update-index", "--skip-worktree", HEADER, cwd=repository)
    (repository / HEADER).unlink()
    assert result(write(repository, {FILE: marked("a")}), tmp_path, base="HEAD").touched == [FILE]


def test_a_tree_may_be_a_folder_of_its_repository(repository, tmp_path):
    shutil.copytree(repository / "src", write(repository / "pg", {"x": ""}) / "src")
    shutil.copy(repository / "configure", repository / "pg")
    for command in ("add .", "commit -qm inner"):
        run("git", *command.split(), cwd=repository)
    write(repository, {FILE: "", f"pg/{HEADER}": "two\n"})
    found = result(repository / "pg", tmp_path, base="HEAD")
    assert (found.touched, found.before.read(HEADER)) == ([HEADER], "one\n")


def test_a_base_runs_no_hook_filter_or_monitor(repository, tmp_path):
    hook = repository / ".git/hooks/post-index-change"
    write(hook.parent, {hook.name: f"#!/bin/sh\ntouch '{tmp_path}/ran'\n"})
    hook.chmod(0o755)
    for key in ("core.fsmonitor", "filter.f.clean", "filter.f.smudge"):
        run("git", "config", key, str(hook), cwd=repository)
    run("git", "config", "filter.f.required", "true", cwd=repository)
    write(repository, {".git/info/attributes": "* filter=f\n", FILE: marked("a")})
    before = snapshot(repository)
    found = result(repository, tmp_path, base="HEAD")
    assert (found.touched, found.before.read(FILE)) == ([FILE], TEXT)
    assert snapshot(repository) == before
    assert not (tmp_path / "ran").exists()
    run("git", "status", cwd=repository)
    assert (tmp_path / "ran").exists()
