"""Mails, threads, folders and archives: each diff in one is applied, refused or reported."""

import bz2
import gzip
import html
import lzma

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from inputs import (
    FILE,
    TEXT,
    A,
    B,
    C,
    D,
    commit,
    diff,
    mail,
    marked,
    mbox,
    message,
    result,
    tarred,
    toy_tree,
    zipped,
)

from lockproof.core.errors import InputError
from lockproof.patching import labels

AFTER_A = diff(marked("a"), marked("a").replace("mark_a", "mark_e"))  # applies only after A
BOTH = {"1.patch": A, "2.patch": B}
PAGE = b"<pre>%s</pre>" % html.escape(B.decode()).encode()
QUOTED = b"".join(b"> " + line for line in B.splitlines(True))


def attached(*files, **options):
    return mail(b"Attached.", *files, **options)


def sent(subject, text=b"Hello.", **options):
    return mail(text, subject=subject, **options)


def alternative(plain, page):
    it = message(plain)
    it.add_alternative(page.decode(), "html")
    return bytes(it)


def indexed(text, before, after):
    return b"diff --git a/%s b/%s\nindex %s..%s 100644\n%s" % (
        *[FILE.encode()] * 2,
        before * 7,
        after * 7,
        text,
    )


V2 = [sent(f"[PATCH v2 {n}/3] Part {n}", text) for n, text in enumerate((A, B, C), 1)]
V2_FILES = attached(("v2-0001-x.patch", A), ("v2-0002-y.patch", B))
ONE, TWO = sent("[PATCH 1/2] x", A), sent("[PATCH 2/2] y", B)

# The input, the marks that it leaves, and what the notes say. None is for no note at all.
TAKEN = {
    "bzip2": (bz2.compress(A), "a", None),
    "xz": (lzma.compress(A), "a", None),
    "zip": (zipped(BOTH), "ab", None),
    "tar.gz": (gzip.compress(tarred({"./p/1.patch": A, "./p/2.patch": B})), "ab", None),
    "zip attached": (attached(("1.patch", A), ("more.zip", zipped({"2": B}))), "ab", None),
    "zip of a Mac": (zipped({**BOTH, "__MACOSX/._1.patch": b"\0\5"}), "ab", "__MACOSX"),
    "byte order mark": (b"\xef\xbb\xbf" + commit("[PATCH] x", A) + b"\xef\xbb\xbf" + B, "ab", None),
    "other endings": ({"1.patch": A, "2.txt": B, "3": C}, "abc", None),
    "subfolder": ({"1.patch": A, "more/2.patch": B}, "ab", None),
    "2 before 10": ({"p2.patch": A, "p10.patch": AFTER_A}, "e", None),
    "not patches": ({"1.patch": A, "README": "Hi", "a.png": b"\x89PNG\0"}, "a", "README and"),
    "backup": ({"1.patch": A, "1.patch~": B}, "a", "1.patch~"),
    "series": ({**BOTH, "z": C, "series": "z -p1 # first\n1.patch\n"}, "ac", "leaves out 2.patch"),
    "series, -R": ({"x": diff(marked("a"), TEXT), "series": "x -p1 -R\n"}, "a", None),
    "series, -p2": ({"x y": A.replace(b"/src", b"/pg/src"), "series": "x y -p2"}, "a", None),
    "series in a tar": (tarred({"a": AFTER_A, "b": A, "series": b"b\na\n"}), "e", None),
    "From in prose": (
        mbox(mail(b"From me\nNote: hi\n\n" + A, encoding="quoted-printable")),
        "a",
        None,
    ),
    "From between": (
        mbox(attached(("1", A), ("t", "From x\nFrom: y\n\nHi"), ("2", B))),
        "ab",
        ", t",
    ),
    "commit attached": (mbox(attached(("x.patch", commit("[PATCH] x", A).decode()))), "a", None),
    "commit pasted": (mbox(mail(commit("[PATCH] x", A), encoding="quoted-printable")), "a", None),
    "mboxrd": (
        mbox(mail(b">" + commit("[PATCH v2] x", A) + b">" + commit("[PATCH v3] x", B))),
        "b",
        "v3 was taken",
    ),
    "forwarded": (attached(("1.patch", A), (None, message(b"", ("2.patch", B)))), "ab", "order"),
    "two saved mails": (attached(("1.patch", A)) + attached(("2.patch", B)), "ab", "order"),
    "alternative": (alternative(B, PAGE), "b", None),
    "HTML prose": (attached(("x", A), kind="html"), "a", None),
    "HTML quotation": (mail(b"<blockquote>" + PAGE, ("x", A), kind="html"), "a", "quoted"),
    "flowed, delsp": (
        b"From: t\nContent-Type: text/plain; format=Flowed; delsp=yes\n\n"
        + A.replace(b"\n ", b"\n  ").replace(b"mark_a", b"mar \nk_a"),
        "a",
        None,
    ),
    "body and attachment": (mail(B, ("x.patch", A)), "a", "body of input 0 was not applied"),
    "quoted": (mbox(mail(A), sent("Re: A patch", QUOTED)), "a", "quoted in input 0, mail 2"),
    "cover letter": (mbox(sent("[PATCH 0/2] x", b"Interdiff:\n" + C), ONE, TWO), "ab", "cover"),
    "reply to a part": (mbox(ONE, TWO, sent("Re: [PATCH 2/2] y")), "ab", ""),
    "one part alone": (TWO, "b", "lacks 1/2"),
    "a number skipped": ({"0001-x.patch": A, "0003-y.patch": B}, "ab", "number 2"),
    "out of order": (mbox(sent("[PATCH 2/2] y", AFTER_A), ONE), "e", ""),
    "attached out of order": (attached(("0002-y", AFTER_A), ("0001-x", A)), "e", None),
    "forgotten": (mbox(sent("[PATCH] x"), attached(("x", A), subject="Re: x")), "a", "no diff"),
    "by subject": (mbox(sent("[PATCH v2] x", A), sent("[PATCHv3] x", B)), "b", "v2 and v3, and v3"),
    "newest first": (mbox(sent("[PATCH v10] x", A), sent("[PATCH v9] x", B)), "a", "v10 was"),
    "retitled in a reply": (
        mbox(
            sent("[PATCH v2] x", A, References="<1@t>"), sent("[PATCH v3] y", B, References="<1@t>")
        ),
        "b",
        "v3 was",
    ),
    "retagged in a reply": (
        mbox(sent("[PATCH v2] x", A), sent("Re: [PATCH v3] x", B)),
        "b",
        "v3 was",
    ),
    "by attachment": (mbox(attached(("x.diff", A)), attached(("y_v2.diff", B))), "b", "v2 was"),
    "by file": ({"v2-0001-x.patch": A, "v3-0001-x.patch": B}, "b", "not applied: input 0/v2-0001"),
    "by folder": ({"v2/x.patch": A, "v3/y.patch": B}, "b", "v3 was"),
    "a shorter v3": (mbox(*V2, sent("[PATCH v3 1/1] Part 1", D)), "d", "v3 was"),
    "v3 of one part": (
        mbox(*V2, sent("[PATCH v3 2/3] New", D)),
        "acd",
        "from before: input 0, mail 1 and input 0, mail 3.",
    ),
    "v3 of one file": (mbox(V2_FILES, attached(("v3-0002-y.patch", D))), "ad", "v3 was"),
    "v2 cut off": (mbox(V2[0], sent("[PATCH v3] Part 1", D)), "d", "v3 was"),
    "resent": (
        mbox(ONE, TWO, sent("[PATCH 1/2] x", C), sent("[PATCH 2/2] y", D)),
        "cd",
        "the last",
    ),
    "one part resent": (mbox(ONE, TWO, sent("[PATCH RESEND 1/2] x", C)), "bc", "the last"),
    "resent after v2": (
        mbox(attached(("v2-x.patch", A)), attached(("x.patch", B))),
        "b",
        "the last",
    ),
    "resent, by date": (
        mbox(
            *(sent("[PATCH] x", it, Date=f"{n} Jan 2026 00:00 +0000") for n, it in ((2, A), (1, B)))
        ),
        "a",
        "the last",
    ),
    "a fix on top": (mbox(sent("[PATCH v2] x", A), sent("Re: [PATCH v2] x", B)), "ab", "order"),
    "two series": (mbox(sent("[PATCH v2] x", A), sent("[PATCH v3] y", B)), "ab", "order"),
    "a version in the title": (
        commit("[PATCH] Speak v2", A) + commit("[PATCH] Speak v3", B),
        "ab",
        "order",
    ),
    "one title, two commits": (
        commit("[PATCH] wip", indexed(A, b"1", b"2"))
        + commit("[PATCH] wip", indexed(B, b"2", b"3")),
        "ab",
        "order",
    ),
}

REFUSED = {
    "HTML only": (mbox(mail(A), mail(PAGE, kind="html")), "mail 2 has a diff only as HTML"),
    "HTML has more": (alternative(A, PAGE), "only as HTML"),
    "HTML attached": (attached(("1.patch", A), ("2.html", PAGE)), "2.html has a diff only as HTML"),
    "HTML on one line": (
        {"1.patch": A, "2.htm": b"<p>" + B.replace(b"\n", b"<br>")},
        "2.htm has a diff only as HTML",
    ),
    "UTF-16": ({"1.patch": A, "2.txt": B.decode().encode("utf-16")}, "2.txt is in UTF-16"),
    "7z": (attached(("1.patch", A), ("more", b"7z\xbc\xaf\x27\x1c")), "more is a 7z archive"),
    "damaged zip": (zipped(BOTH)[:-30], "cannot be read"),
    "tar cut between files": (tarred(BOTH)[:1024], "cut short"),
    "zip bomb": (zipped({"x": bytes(21 * 2**20)}), "20 MB"),
    "too many files": (zipped(dict.fromkeys(map(str, range(2001)), b"")), "2000 files"),
    "mail cut off": (
        attached(("1.patch", A), ("2.patch", B)).partition(b"2.patch")[0],
        "cut short",
    ),
    "encoded mail pasted": (mail(A) + mail(B, encoding="base64"), "encoded mail"),
    "empty patch file": ({"1.patch": A, "2.patch": b""}, "2.patch has no diff"),
    "only quoted": (mail(QUOTED), "no diff"),
    "part with no diff": (mbox(ONE, sent("[PATCH 2/2] y")), "mail 2 announces a patch"),
    "v3 with no diff": (mbox(*V2, sent("[PATCH v3] Part 1 to 3", References="<1@t>")), "announces"),
    "middle part missing": (mbox(V2[0], V2[2]), "lacks 2/3"),
    "last part missing": (mbox(*V2[:2]), "lacks 3/3"),
    "file missing": ({"1.eml": V2[0], "3.eml": V2[2]}, "lacks 2/3"),
    "v3 cut off": (
        mbox(*V2, sent("[PATCH v3 0/3] x"), sent("[PATCH v3 1/3] x", D)),
        "lacks 2/3 and",
    ),
    "v3 of a longer series": (mbox(*V2, sent("[PATCH v3 2/4] Part 2", D)), "lacks 1/4"),
    "v3 of all or of one": (
        mbox(V2_FILES, attached(("v3-0001-x.patch", D))),
        "y.patch. still stands",
    ),
    "two copies": (
        {"x.patch": commit("[PATCH 1/1] x", A), "old/x.patch": commit("[PATCH 1/1] x", B)},
        "which is the later",
    ),
    "series, guard": ({**BOTH, "series": "1.patch\n+smp 2.patch\n"}, "no guards"),
    "series, mq guard": ({**BOTH, "series": "1.patch #-smp\n"}, "no guards"),
    "series, option": ({**BOTH, "series": "1.patch --fuzz=2\n"}, "only -pN and -R"),
    "series, wrong -p": ({**BOTH, "series": "1.patch -p0\n"}, "does not apply"),
    "series, no such file": ({"series": "1.patch\n"}, "cannot read"),
}


@pytest.fixture(scope="module")
def tree(tmp_path_factory):
    return toy_tree(tmp_path_factory.mktemp("tree"))


def marks_in(found):
    return "".join(mark for mark in "abcde" if f"mark_{mark} = p->x & 1;" in found.after.read(FILE))


@pytest.mark.parametrize("case", TAKEN)
def test_the_right_diffs_are_applied_and_the_rest_is_reported(tree, tmp_path, case):
    given, marks, said = TAKEN[case]
    found = result(tree, tmp_path, given)
    assert marks_in(found) == marks
    assert found.notes == () if said is None else said in " ".join(found.notes)
    assert all(it[0].isupper() and it[-1] == "." and str(tmp_path) not in it for it in found.notes)


@pytest.mark.parametrize("case", REFUSED)
def test_what_cannot_be_taken_whole_is_refused(tree, tmp_path, case):
    given, cause = REFUSED[case]
    with pytest.raises(InputError, match=cause):
        result(tree, tmp_path, given)


def test_files_that_are_named_one_by_one_are_all_applied(tree, tmp_path):
    cover = commit("[PATCH v2 0/3] x", b"")
    found = result(tree, tmp_path, cover, V2[0], V2[2], sent("[PATCH v3] Part 1", D))
    assert marks_in(found) == "acd"
    assert "two versions" in " ".join(found.notes)
    assert "lacks 2/3" in " ".join(result(tree, tmp_path, V2[0], V2[2]).notes)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.permutations([*V2, sent("[PATCH v1 1/2] Part 1", D), sent("[PATCH v1 2/2] Part 2", D)]))
def test_the_order_of_a_threads_mails_does_not_matter(tree, tmp_path_factory, mails):
    assert marks_in(result(tree, tmp_path_factory.mktemp("order"), mbox(*mails))) == "abc"


@settings(derandomize=True)
@given(
    st.integers(1, 99),
    st.integers(1, 99),
    st.lists(st.sampled_from(["Fix", "a", "lock's"]), min_size=1),
)
def test_a_subject_and_its_file_name_give_one_label(version, number, words):
    subject = labels.of_subject(f"[PATCH v{version} {number:02}/99] {' '.join(words)}").label
    file = labels.of_file(f"v{version}-{number:04}-{'-'.join(words)}.patch".replace("'", "-"))
    assert (subject.version, subject.number, subject.total) == ((version,), number, 99)
    assert (file.version, file.number, file.titles) == ((version,), number, subject.titles)
