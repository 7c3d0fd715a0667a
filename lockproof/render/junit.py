"""Results as JUnit XML: a test case for each claim."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from lockproof.core.model import Verdict
from lockproof.core.results import EXIT_DIFFERS, EXIT_OK, ClaimResult
from lockproof.render import text
from lockproof.review.outcome import Conclusion, Kind


def _problem(result: ClaimResult) -> tuple[str, str] | None:
    """The element that the claim's case gets, and its message."""
    undecided = [it for it in result.checks if it.verdict in (Verdict.UNKNOWN, Verdict.ERROR)]
    if result.differs:
        return "failure", f"{result.verdict} (expected: {result.claim.expected})"
    if undecided:
        return "error", f"{undecided[0].check.id}: {undecided[0].outcome.detail}"
    if result.verdict is Verdict.PARTIAL:
        return "skipped", f"partial: {text.missed(result)}"
    return ("skipped", "no deciding check ran") if result.verdict is Verdict.NOT_RUN else None


def _suite(results: Sequence[ClaimResult], status: int) -> Element:
    """Nothing fails in a run that exits with 0."""
    suite = Element("testsuite", name="lockproof")
    for result in results:
        protocol, _, name = result.claim.id.partition("/")
        seconds = sum(it.outcome.seconds for it in result.checks if not it.outcome.cached)
        case = SubElement(suite, "testcase", classname=protocol, name=name, time=f"{seconds:.2f}")
        if problem := _problem(result):
            tag = "skipped" if status == EXIT_OK else problem[0]
            element = SubElement(case, tag, message=text.printable(problem[1]))
            if result.verdict is Verdict.REFUTED:
                element.text = text.printable("\n".join(text.refutations([result])))
    return suite


def _tag(status: int) -> str:
    return {EXIT_OK: "skipped", EXIT_DIFFERS: "failure"}.get(status, "error")


def _written(suite: Element) -> bytes:
    suite.set("tests", str(len(suite)))
    for attribute, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(attribute, str(len(suite.findall(f"*/{tag}"))))
    root = Element("testsuites")
    root.append(suite)
    indent(root)
    return bytes(tostring(root, encoding="utf-8", xml_declaration=True)) + b"\n"


def document(results: Sequence[ClaimResult], status: int) -> bytes:
    suite = _suite(results, status)
    # A run can fail with no claim to show for it, as when a tool is missing under --strict.
    if status != EXIT_OK and suite.find(f"*/{_tag(status)}") is None:
        case = SubElement(suite, "testcase", classname="lockproof", name="exit-status")
        SubElement(case, _tag(status), message=f"lockproof exited with {status}")
    return _written(suite)


def of_review(results: Sequence[ClaimResult], conclusion: Conclusion) -> bytes:
    """The outcome is one more case."""
    suite, sentence = _suite(results, conclusion.status), text.printable(conclusion.sentence)
    case = SubElement(suite, "testcase", classname="lockproof", name="outcome")
    if conclusion.kind is not Kind.PASS:
        SubElement(case, _tag(conclusion.status), type=conclusion.kind, message=sentence)
    SubElement(case, "system-out").text = sentence
    return _written(suite)
