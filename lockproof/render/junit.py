"""Results as JUnit XML: a test case for each claim."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lockproof.core.model import Verdict
from lockproof.core.results import EXIT_DIFFERS, EXIT_OK, ClaimResult
from lockproof.render import text


def _problem(result: ClaimResult) -> tuple[str, str] | None:
    """The element that the claim's case gets, and its message."""
    undecided = [it for it in result.checks if it.verdict in (Verdict.UNKNOWN, Verdict.ERROR)]
    if result.differs:
        return "failure", f"{result.verdict} (expected: {result.claim.expected})"
    if undecided:
        return "error", f"{undecided[0].check.id}: {undecided[0].outcome.detail}"
    return ("skipped", "no deciding check ran") if result.verdict is Verdict.NOT_RUN else None


def document(results: Sequence[ClaimResult], status: int) -> bytes:
    root = Element("testsuites")
    suite = SubElement(root, "testsuite", name="lockproof")
    for result in results:
        protocol, _, name = result.claim.id.partition("/")
        seconds = sum(it.outcome.seconds for it in result.checks if not it.outcome.cached)
        case = SubElement(suite, "testcase", classname=protocol, name=name, time=f"{seconds:.2f}")
        if problem := _problem(result):
            element = SubElement(case, problem[0], message=text.printable(problem[1]))
            if result.verdict is Verdict.REFUTED:
                element.text = text.printable("\n".join(text.refutations([result])))
    # A run can fail with no claim to show for it, as when a tool is missing under --strict.
    kind = "failure" if status == EXIT_DIFFERS else "error"
    if status != EXIT_OK and suite.find(f"*/{kind}") is None:
        case = SubElement(suite, "testcase", classname="lockproof", name="exit-status")
        SubElement(case, kind, message=f"lockproof exited with {status}")
    suite.set("tests", str(len(suite)))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"*/{tag}"))))
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"
