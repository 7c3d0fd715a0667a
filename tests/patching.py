"""Makes patches to a real tree, and reviews them."""

import difflib
import json

from support import LWLOCK_C, ROOT, Quiet, lockproof

from lockproof.core.model import checks_of
from lockproof.patching.request import Request
from lockproof.review import prepare
from lockproof.run.pool import Options, Pool
from lockproof.suite.targets import load_review, targets_of

SUITE = load_review(ROOT)
LOST_WAKEUP = ("if (check_waiters)", "if (check_waiters && mode == LW_SHARED)")


def within(function, old, new):
    """Replaces the first `old` that follows the function's name."""

    def replacement(text):
        start = text.index(f"\n{function}(")
        span = text[start : text.index(old, start) + len(old)]
        return span, span.removesuffix(old) + new

    return replacement


def edited(text, replacements):
    """Each replacement is made wherever it fits. It is a pair, or makes one from the text."""
    for pair in replacements:
        find, replacement = pair(text) if callable(pair) else pair
        assert find in text, find
        text = text.replace(find, replacement)
    return text


def diff_of(tree, *replacements, file=LWLOCK_C):
    old = (tree / file).read_text()
    lines = old.splitlines(True), edited(old, replacements).splitlines(True)
    return "".join(difflib.unified_diff(*lines, f"a/{file}", f"b/{file}"))


def saved(folder, *diffs):
    path = folder / f"patch {len(list(folder.iterdir()))}"
    path.write_text("".join(diffs))
    return path


def outcomes(tree, scratch, diffs, *names, racy=()):
    """Runs just the named checks of a review."""
    pool = Pool(Options(timeout=120), scratch, Quiet())
    request = Request(tree, (saved(scratch, *diffs),) if diffs else (), racy_fields=racy)
    targets = [it for it in targets_of(SUITE) if it.owns(names[0])]
    side = prepare.as_patched(SUITE, request, targets, pool)
    checks = {check.id: check for check in checks_of(SUITE.claims)}
    found = pool.run(side.task(checks[name], {}) for name in names)
    return [found[name] for name in names]


def review(tree, folder, *arguments, env=None):
    """Returns the finished command, and its JSON."""
    done = lockproof("review", "--postgres", tree, *arguments, "--json", folder / "json", env=env)
    assert (folder / "json").exists(), done.stderr
    return done, json.loads((folder / "json").read_text())


def verdicts(document):
    return {claim["id"]: claim["verdict"] for claim in document["claims"]}
