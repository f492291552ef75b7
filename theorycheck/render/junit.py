"""The verdicts as JUnit XML: a claim passes if its verdict is the one expected."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from theorycheck.core.verdicts import Verdict
from theorycheck.formulas.prose import one_line
from theorycheck.render.outline import Outline
from theorycheck.running.results import ClaimResult

_COUNTS = {"tests": "testcase", "failures": "failure", "errors": "error", "skipped": "skipped"}


def junit_report(outline: Outline) -> str:
    results, root = outline.results, Element("testsuites", name="theorycheck")
    for chapter in outline.chapters:
        source = one_line(chapter.paper.source)
        suite = SubElement(root, "testsuite", name=source)
        properties = SubElement(suite, "properties")
        settings = {"effort": results.effort, "seed": str(results.seed), **results.versions}
        for name, value in settings.items():
            SubElement(properties, "property", name=one_line(name), value=one_line(value))
        suite.extend(_case(claim, source) for claim in chapter.claims)
    for element in (root, *root):
        for count, tag in _COUNTS.items():
            element.set(count, str(len(element.findall(f".//{tag}"))))
    del root.attrib["skipped"]  # the schema has it only on a suite
    indent(root)
    return f'<?xml version="1.0" encoding="utf-8"?>\n{tostring(root, encoding="unicode")}\n'


def _case(claim: ClaimResult, source: str) -> Element:
    case = Element("testcase", classname=source, name=one_line(claim.id))
    summary = one_line(claim.evidence.summary)
    if claim.error is not None:
        SubElement(case, "error", message=one_line(claim.error))
    elif not claim.as_expected:
        message = f"{claim.verdict}, but expected to be {claim.expected}"
        SubElement(case, "failure", message=message).text = summary
    elif claim.verdict == Verdict.UNDECIDED:
        SubElement(case, "skipped", message=summary)
    SubElement(case, "system-out").text = f"{claim.verdict}: {summary}"
    return case
