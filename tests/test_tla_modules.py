"""Which file a module's name means, and what counts as a cut search."""

import json
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_refused, lockproof

from lockproof.adapters.tlc import cuts
from lockproof.core.errors import InputError
from lockproof.source import tla_source, tlc_config
from lockproof.source.tla_modules import Modules, with_users
from lockproof.system.paths import write_files


def module(path, body=""):
    return {path: f"---- MODULE {Path(path).stem} ----\n{body}\n====\n"}


ROOT = module("models/p/Top.tla", "EXTENDS Naturals, Base")
NEAREST_FIRST = ["models/p/Base.tla", "specs/p/Base.tla", "specs/q/Base.tla", "specs/ours/Base.tla"]


@pytest.mark.parametrize("first", range(4))
def test_the_nearest_module_is_the_one_that_is_meant(first):
    theirs = dict.fromkeys(reversed(NEAREST_FIRST[first:-1]), "")
    files = with_users(module(NEAREST_FIRST[-1]), ROOT | theirs)
    assert Modules(files, map(Path, ROOT)).paths == [*ROOT, NEAREST_FIRST[first]]


def test_two_that_are_as_near_are_refused():
    files = with_users({}, ROOT | module("specs/q/Base.tla") | module("proofs/r/Base.tla"))
    with pytest.raises(InputError, match=r"proofs/r/Base.tla or specs/q/Base.tla"):
        Modules(files, map(Path, ROOT))


def test_our_modules_keep_their_own_and_the_standard_ones():
    ours = module("specs/o/Base.tla", "EXTENDS Bags\nI == INSTANCE Top") | module("specs/o/Top.tla")
    theirs = module("models/p/Top.tla", "EXTENDS Base, Bags") | module("specs/p/Bags.tla")
    files = with_users(ours, theirs)
    modules = Modules(files, [Path("models/p/Top.tla")])
    assert modules.side_by_side() == (
        module("Top.tla", "EXTENDS Base, Bags_2")
        | module("Base.tla", "EXTENDS Bags\nI == INSTANCE Top_2")
        | module("Bags_2.tla")
        | module("Top_2.tla")
    )
    given_to_a_tool = {name: files[name] for name in modules.read()}
    assert Modules(given_to_a_tool, map(Path, ROOT)).side_by_side() == modules.side_by_side()


def test_only_code_imports():
    text = """It EXTENDS A (* in prose
---- MODULE Top ----
(* (* nested *) EXTENDS B *)
EXTENDS C, \\* INSTANCE D
        E
Say == "INSTANCE F (*"
---- MODULE Inner ----
====
I == INSTANCE Inner  J == INSTANCE G
====
INSTANCE H"""
    assert [name for _, name, _ in tla_source.imports(tla_source.module_code(text))] == [*"CEG"]


comments = st.recursive(
    st.text('ab "\n', max_size=4),
    lambda inner: st.lists(inner, max_size=3).map(lambda parts: f"(* {' '.join(parts)} *)"),
)


@given(comments)
def test_a_comment_is_blanked_in_place_whatever_it_holds(comment):
    text = f'x (* {comment} *) "(*" y'
    code = tla_source.code_of(text)
    assert code.split() == ["x", '"(*"', "y"]
    assert list(map(len, code.split("\n"))) == list(map(len, text.split("\n")))


CUT = r"""CONSTANTS Ps, Boss
VARIABLES a, b
first == <<a>>
All == <<first, b>>
Keys == <<a, DOMAIN b>>
Limit == 9
None == CHOOSE v : v \notin Ps
Same == Permutations(Ps)"""


@pytest.mark.parametrize(
    ("config", "more", "cause"),
    [
        ("VIEW All CONSTANTS None = None Boss <- Limit", "", ""),
        ("SYMMETRY Same CONSTANT Boss = z", "", ""),
        ("VIEW first", "", "VIEW first"),
        ("VIEW Keys", "", "VIEW Keys"),
        ("VIEW All", "VARIABLE c", "VIEW All"),
        ("ACTION_CONSTRAINTS Slow", "", "ACTION_CONSTRAINT Slow"),
        ("CONSTANT Limit = 2", "", "definition of Limit"),
        ("CONSTANT Nat <- Few", "", "definition of Nat"),
        ("SYMMETRY Same CONSTANT Boss = p", "", "SYMMETRY Same"),
        ("SYMMETRY Same", r"Head == CHOOSE p \in Ps : TRUE", "SYMMETRY Same"),
        ("", 'Stop == TLCSet("exit", a > 3)', "TLCSet"),
        ("", "Any == RandomElement(Ps)", "RandomElement"),
    ],
)
def test_what_may_hide_a_state_is_a_cut(config, more, cause):
    files = ROOT | module("specs/p/Base.tla", f"{CUT}\n{more}")
    [root] = map(Path, ROOT)
    config = tlc_config.parse(f"CONSTANT Ps = {{p, q}} {config}")
    found = list(cuts.of(Modules(files, [root]), root, config))
    assert [cause in it for it in found] == [True] * bool(cause)


def protocol(name, top):
    claims = """format = 1
[[claims]]
id = "low"
statement = "It stays low."
source = "A test"
property = "Low"
expected = "holds"
[[checks]]
tool = "tlc"
models = ["it"]
module = "Top"
"""
    config = {f"models/{name}/it.cfg": "SPECIFICATION Spec INVARIANT Low"}
    return {f"specs/{name}/claims.toml": claims} | config | module(f"models/{name}/Top.tla", top)


def gauge(name, most):
    body = f"""EXTENDS Naturals
VARIABLE level
Spec == level = 0 /\\ [][level' = IF level < {most} THEN level + 1 ELSE 0]_level
Low == level < 3 \\* of {name}"""
    return module(f"specs/{name}/Channel.tla", body)


def test_each_protocol_is_checked_explained_and_exported_with_its_own_module(tmp_path):
    for name, most in (("calm", 2), ("wild", 3)):
        write_files(tmp_path, protocol(name, "EXTENDS Channel") | gauge(name, most))
    done = lockproof("check", "--suite", tmp_path, "calm/*", "wild/*", "--json", "-")
    assert [it["verdict"] for it in json.loads(done.stdout)["claims"]] == ["holds", "refuted"]
    assert "of wild" in lockproof("explain", "--suite", tmp_path, "wild/low").stdout
    lockproof("export", "--suite", tmp_path, "wild/tlc-it", tmp_path / "out")
    assert "of wild" in (tmp_path / "out/Channel.tla").read_text()

    write_files(tmp_path, protocol("third", "EXTENDS Channel"))
    done = lockproof("check", "--suite", tmp_path, "third/*")
    assert_refused(done, "specs/calm/Channel.tla or specs/wild/Channel.tla")


@pytest.mark.parametrize(
    ("header", "refused"),
    [
        ("harness/oracles.h", True),
        ("harness/mine/engine.h", True),
        ("harness/mine/oracles.h", False),
    ],
)
def test_a_header_may_not_hide_one_of_ours_or_be_hidden(tmp_path, header, refused):
    write_files(tmp_path, protocol("calm", "EXTENDS Channel") | gauge("calm", 2) | {header: ""})
    done = lockproof("list", "--suite", tmp_path, "calm/*")
    assert (done.returncode, f"could mean {header}" in done.stderr) == (2 * refused, refused)
