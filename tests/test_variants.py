"""Protocols that extend another, and checks that give their config inline."""

import json
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import ValidationError
from support import ROOT, lockproof

from lockproof.core.errors import InputError
from lockproof.core.model import checks_of
from lockproof.source import tlc_config
from lockproof.suite import configs, entries, schema, variants
from lockproof.suite.claims import protocols_in
from lockproof.suite.loading import load_suite
from lockproof.system.paths import write_files

SUITE = load_suite(ROOT)

BASE = """
format = 1
source = "The base"
module = "Base"
show = ["n"]

[bounds]
Limit = 2
Names = "{a, b}"

[[claims]]
id = "small"
statement = "It stays small."
property = "Small"
expected = "holds"

[[claims]]
id = "zero"
statement = "It stays at zero."
source = "A rumour"
property = "Zero"
expected = "refuted"
refuted_by = ["tlc-*"]
finding = "It counts."
headline = true

[[checks]]
tool = "tlc"
name = "inline"
tier = "full"
specification = "Spec"
bounds = { Limit = 3, Loud = true }
invariants = ["Small", "Zero"]

[[checks]]
tool = "tlc"
models = ["written"]
"""
HEAD = 'format = 1\nextends = "base"\nmodule = "Mine"\n'
RENAME = '[rename]\nSpec = "MySpec"\n'
CHANGE = '[[checks]]\ntool = "tlc"\nname = "inline"\n'
DROP = 'drop.checks = ["tlc-written"]\n'
WRITTEN = 'SPECIFICATION Spec CONSTANT Limit = 1 Word = "Spec" INVARIANT Small\n'


def module(name, body):
    return f"---- MODULE {name} ----\n{body}\n====\n"


def load(folder, mine, base=BASE, more=None):
    """The texts, and the variant's claims and checks by their short names."""
    write_files(folder, {"base/claims.toml": base, "mine/claims.toml": mine})
    files = {
        "models/base/Base.tla": module("Base", "Spec == TRUE"),
        "models/base/written.cfg": WRITTEN,
        "models/mine/Mine.tla": module(
            "Mine", "EXTENDS Base\nMySpec == TRUE \\* Spec == is the base's"
        ),
        "models/mine/Unused.tla": module("Unused", "Spec == TRUE"),
        **(more or {}),
    }
    files, claims = protocols_in(files, {name: folder / name for name in ("mine", "base")})
    own = [claim for claim in claims if claim.id.startswith("mine/")]
    return files, *({it.id[5:]: it for it in found} for found in (own, checks_of(own)))


def test_a_variant_runs_its_bases_checks_on_its_own_spec(tmp_path):
    files, claims, checks = load(tmp_path, HEAD + 'source = "Me"\n' + RENAME)
    assert [(name, it.source) for name, it in claims.items()] == [
        ("small", "Me"),
        ("zero", "A rumour"),
    ]
    assert claims["zero"].refuted_by == {"mine/tlc-inline"}
    assert {(str(it.target.module), it.target.show) for it in checks.values()} == {
        ("models/mine/Mine.tla", ("n",))
    }
    assert files["models/mine/inline.cfg"] == (
        "SPECIFICATION MySpec\nCONSTANTS\n    Limit = 3\n    Names = {a, b}\n    Loud = TRUE\n"
        "INVARIANTS Small Zero\n"
    )
    assert files["models/mine/written.cfg"] == WRITTEN.replace("N Spec", "N MySpec")
    assert files["models/base/inline.cfg"].startswith("SPECIFICATION Spec\n")


def test_a_change_keeps_what_it_does_not_mention(tmp_path):
    bounds = '[bounds]\nLimit = 9\nNames = "{a}"\n'
    claim = '[[claims]]\nid = "zero"\nexpected = "holds"\n'
    change = CHANGE + 'specification = "MySpec"\nbounds = { Loud = false }\n'
    _, claims, checks = load(tmp_path, HEAD + DROP + bounds + claim + change)
    [check], zero = checks.values(), claims["zero"]
    assert (check.tier, check.properties) == ("full", {"Small", "Zero"})
    assert check.bounds == {"limit": 3, "names": 1, "loud": "FALSE", "specification": "MySpec"}
    assert (zero.statement, zero.expected) == ("It stays at zero.", "holds")
    assert (zero.refuted_by, zero.finding, zero.headline) == (set(), "", False)


def test_what_is_not_kept_can_be_stated_afresh(tmp_path):
    keep = 'keep.claims = ["s*"]\nkeep.checks = []\n'
    check = CHANGE + 'specification = "MySpec"\ninvariants = ["Small"]\n'
    _, claims, checks = load(tmp_path, HEAD + keep + check)
    assert (list(claims), checks["tlc-inline"].tier) == (["small"], "quick")
    assert checks["tlc-inline"].bounds["limit"] == 2


def test_a_specification_that_the_variant_defines_needs_no_new_name(tmp_path):
    modules = {
        "models/mine/Mine.tla": module("Mine", "EXTENDS Own"),
        "specs/mine/Own.tla": module("Own", "Spec == TRUE"),
    }
    _, _, checks = load(tmp_path, HEAD, more=modules)
    assert {it.bounds["specification"] for it in checks.values()} == {"Spec"}


def test_a_variants_own_config_takes_the_place_of_its_bases(tmp_path):
    own = {"models/mine/written.cfg": "SPECIFICATION MySpec CONSTANT Limit = 7 INVARIANT Small"}
    _, _, checks = load(tmp_path, HEAD + RENAME, more=own)
    assert checks["tlc-written"].bounds["limit"] == 7


@pytest.mark.parametrize(
    ("mine", "cause"),
    [
        (HEAD.replace("base", "nobody"), "extends nobody, which is no protocol"),
        (HEAD.replace("base", "mine"), "circle: mine extends mine"),
        (HEAD + 'drop.claims = ["big"]', "'big' matches no claim of base to drop"),
        (HEAD + 'drop.checks = ["genmc-*"]', "matches no check of base to drop"),
        (HEAD + 'keep.checks = ["inline"]', "matches no check of base to keep"),
        (HEAD + 'drop.claims = ["*"]\n' + RENAME, "no claims"),
        (HEAD + 'drop.checks = ["*"]', "matches no check of Small"),
        ('format = 1\ndrop.claims = ["small"]', "`drop` needs `extends`"),
        (HEAD + RENAME + 'Spek = "MySpec"', "Spek, which no inherited check names"),
        (HEAD + RENAME + '[[claims]]\nid = "smal"', "smal is not inherited from base, so it needs"),
        (HEAD + RENAME + '[[claims]]\nid = "zero"\n' * 2, "claim zero is defined 2 times"),
        (HEAD + RENAME + CHANGE * 2, "check tlc-inline is defined 2 times"),
        (HEAD + RENAME + CHANGE.replace("inline", "new"), "tlc-new: it needs a `specification`"),
        (HEAD + RENAME + CHANGE + 'models = ["written"]', "can have no `name`"),
        (HEAD + RENAME + '[[checks]]\ntool = "tlc"', "needs `models`, or else a `name`"),
        (HEAD + RENAME + CHANGE + 'substitute = { Limit = "Two" }', "Limit is both"),
        # Each of these would pass on the strength of the base's spec, or under other bounds.
        (HEAD + DROP, "tlc-inline would check Spec, which Mine does not have from mine"),
        (HEAD + DROP + CHANGE + "seconds = 2", "tlc-inline would check Spec"),
        (HEAD + CHANGE + 'specification = "MySpec"', "tlc-written would check Spec"),
        (HEAD.replace('module = "Mine"', "") + RENAME, "models/mine/Base.tla does not exist"),
        (HEAD + RENAME + "[bounds]\nLimit = 5", "written.cfg, which this file's `bounds` do not"),
        # And these would put text of their own in the config.
        (HEAD + RENAME + CHANGE + 'bounds.Limit = "1 CONSTRAINT Never"', "is no bound"),
        (HEAD + RENAME + CHANGE + 'bounds.Limit = "1\\n"', "is no bound"),
        (HEAD + RENAME + CHANGE + "bounds.Limit = ['a\", \"b']", "is no bound"),
        (HEAD + RENAME + CHANGE + "bounds.Limit = 1.5", "is no bound"),
        (HEAD + RENAME + CHANGE + 'bounds.Limit = "VIEW"', "VIEW is a keyword"),
        (
            HEAD + RENAME + CHANGE + 'invariants = ["CONSTRAINT", "Small"]',
            "CONSTRAINT is a keyword",
        ),
        (HEAD + RENAME + CHANGE + 'view = "A (* B"', "view"),
        (HEAD + CHANGE + 'specification = "MySpec"\n[rename]\nSpec = "VIEW"', "VIEW is a keyword"),
    ],
)
def test_a_faulty_variant_is_refused_with_its_cause(tmp_path, mine, cause):
    with pytest.raises(InputError, match=f"mine/claims.toml: .*{cause}"):
        load(tmp_path, mine)


def test_a_longer_circle_is_named(tmp_path):
    with pytest.raises(InputError, match="circle: mine extends base extends mine"):
        load(tmp_path, HEAD, base='extends = "mine"' + BASE)


def test_a_config_that_an_inline_check_would_hide_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"given inline, and by models/mine/inline\.cfg"):
        load(tmp_path, HEAD + RENAME, more={"models/mine/inline.cfg": WRITTEN})


def test_a_variant_does_not_inherit_the_c_that_its_base_borrows(tmp_path):
    mirror = '[mirror]\nmodule = "Base"\nlibrary = "other"\nview = "all"\n'
    files = {"base/claims.toml": BASE + mirror, "mine/claims.toml": HEAD + DROP + RENAME}
    write_files(tmp_path, files)
    modules = {"models/mine/Mine.tla": module("Mine", "")}
    _, mine = variants.resolve(modules, {name: tmp_path / name for name in ("base", "mine")})
    assert (mine.file.mirror.library, mine.file.mirror.view) == (None, "all")


WORDS = st.sampled_from(["{", "}", ", ", '"', " ", "\n", "\\*", "(*", "<-", "=", "VIEW", "a", "-1"])
TEXTS = st.lists(WORDS, max_size=6).map("".join) | st.text(string.printable, max_size=4)


@given(st.integers() | st.booleans() | TEXTS | st.lists(TEXTS, max_size=5))
def test_a_bound_is_refused_or_is_one_constants_value(value):
    try:
        file = schema.ClaimsFile.model_validate({"format": 1, "bounds": {"A": value, "B": 1}})
        check = schema.TlcFamily(tool="tlc", name="it", specification="S", invariants=["I"])
        config = tlc_config.parse(configs.text(file, check))
    except (ValidationError, InputError):
        return
    assert list(config.sections) == ["SPECIFICATION", "CONSTANT", "INVARIANT"]
    assert (list(config.constants()), config.constants()["b"]) == (["a", "b"], 1)
    if isinstance(value, list):
        assert config.constants()["a"] == value


def test_a_check_is_kept_or_dropped_by_the_id_that_it_gets():
    on_disk = {it: text for it, text in SUITE.files.items() if (ROOT / it).exists()}
    names = {
        f"{it.path.parent.name}/{name}"
        for it in variants.resolve(on_disk, SUITE.folders)
        for name in entries.checks_by_name(it.file)
    }
    checks = checks_of(SUITE.claims)
    assert names == {it.id for it in checks if it.id in names or it.twin_of not in names}


OLD_STYLE = {
    "specs/mine/claims.toml": """format = 1
        [[claims]]
        id = "exclusion"
        statement = "One writer."
        source = "Me"
        property = "MutualExclusion"
        expected = "holds"
        [[checks]]
        tool = "tlc"
        module = "Mine"
        models = ["pair"]""",
    "models/mine/Mine.tla": "---- MODULE Mine ----\nEXTENDS MCLWLock\n====\n",
    "models/mine/pair.cfg": """SPECIFICATION CoarseSpec
        CONSTANTS Backends = {x, y} MaxBackends = 3 SharedMask = 3 StrayPosts = 0
        Calls = {"LWLockAcquire"} INVARIANT MutualExclusion""",
    "specs/mine/bugs.toml": """format = 1
        [[bugs]]
        id = "patch-for-repair"
        about = "The count is that of the patch."
        property = "CountWithinBackends"
        checks = ["overcount-repaired/tlc-fine-2-updates"]
        [[bugs.edits]]
        file = "models/overcount-repaired/fine-2-updates.cfg"
        find = "SPECIFICATION RepairedSpec"
        replace = "SPECIFICATION OvercountSpec"
        [[bugs.edits]]
        file = "models/overcount-repaired/fine-2-updates.cfg"
        find = "PROPERTY RefinesRWLock"
        replace = ""
        """,
}


def test_a_suite_with_only_written_configs_runs_and_may_edit_a_generated_one(tmp_path):
    assert not (ROOT / "models/overcount-repaired/fine-2-updates.cfg").exists()
    write_files(tmp_path, OLD_STYLE)
    assert lockproof("check", "--suite", tmp_path, "mine/*").returncode == 0
    done = lockproof("mutate", "--suite", tmp_path, "mine/patch-for-repair", "--json", "-")
    [mutant] = json.loads(done.stdout)["mutants"]
    assert (done.returncode, mutant["killed_by"]) == (0, ["overcount-repaired/tlc-fine-2-updates"])


def test_a_set_bound_reaches_a_generated_config():
    done = lockproof("check", "lwlock/reader-not-starved", "--set", "writers=0", "--json", "-")
    [check] = json.loads(done.stdout)["claims"][0]["checks"]
    assert (check["bounds"]["writers"], check["verdict"]) == (0, "holds")
