"""Reading the reports that different runners write, and those that no runner would."""

import pytest

from workseal.evidence.errors import EvidenceError
from workseal.evidence.junit import MAX_REPORT_BYTES, Report, read_junit
from workseal.evidence.statements import CheckResult, judged

CASES = """
<testcase classname="c" name="é"><system-out>failure</system-out></testcase>
<testcase classname="c" name="f"><failure message="no"/></testcase>
<testcase classname="c" name="e"><skipped/><error/></testcase>
<testcase classname="c" name="s"><skipped/></testcase>
<testcase classname="c" name="d" status="notrun"/>"""
READ = Report(("c.é",), ("c.f", "c.e"), ("c.s", "c.d"))


@pytest.mark.parametrize(
    "form",
    [
        "<testsuite>{}</testsuite>",
        "<testsuites>{}</testsuites>",
        '\n <?xml version="1.0"?><testsuites><testsuite tests="x">{}</testsuite></testsuites>',
        "<testsuites><testsuite><testsuite>{}</testsuite></testsuite></testsuites>",
        '<testsuite xmlns="urn:example">{}</testsuite>',
    ],
)
def test_each_test_is_found_wherever_its_suite_is(form):
    assert read_junit(form.format(CASES)) == READ
    assert READ.total == 5


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "iso-8859-1"])
def test_a_report_is_read_in_the_encoding_that_it_names(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?>\r\n<testsuite>{CASES}</testsuite>'

    assert read_junit(text.encode(encoding)) == read_junit(text) == READ


@pytest.mark.parametrize(
    "suite", ['<testsuite name="s" errors="1">', '<testsuite name="s"><error/>']
)
def test_a_suite_that_failed_outside_its_tests_is_a_failure(suite):
    assert read_junit(f'{suite}<testcase name="a"/></testsuite>') == Report(("s.a",), ("s",))


def test_the_output_ends_with_why_the_first_tests_failed():
    case = '<testcase classname="go" name="{}"><failure message="Failed">{}</failure></testcase>'
    cases = [case.format("Parent", "")]
    cases += [case.format(f"T{n}", f"got {n} {'.' * 9_000} want 9") for n in range(9)]
    report = read_junit(f"<testsuite>{''.join(cases)}</testsuite>")
    ran = CheckResult(name="tests", definition="", commit="", passed=False, output="PASS\n" * 999)

    end = judged(ran, report, needs_report=True).output[-2_000:]

    assert "go.T0 failed:\ngot 0" in end
    assert end.count("want 9") == 3


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b" \n", "empty"),
        (b"3 passed", "not well-formed"),
        (b"<testsuite><testcase/>", "not well-formed"),
        (b'<?xml version="1.0" encoding="nope"?><testsuite/>', "not well-formed"),
        ("<testsuite name='\ud800'/>", "not well-formed"),
        (b"<html/>", "not JUnit"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><testsuite name="&b;"/>', "DOCTYPE"),
        (b"<testsuite>" * 100_000, "nested"),
        (b" " * (MAX_REPORT_BYTES + 1), "larger"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isascii() else "",
)
def test_a_bad_report_is_refused_with_its_cause(data, said):
    with pytest.raises(EvidenceError, match=said):
        read_junit(data)
