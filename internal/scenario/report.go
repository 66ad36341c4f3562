package scenario

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"
	"unicode"

	"github.com/jstemmer/go-junit-report/v2/junit"

	"github.com/modhost/modhost/internal/conformance"
)

// Report is what came of a [Run]. Its lists are never nil.
type Report struct {
	Passed, Failed int
	// Skipped counts the tests that [Options.Only] left out.
	Skipped  int
	Failures []Failure
	Tests    []Result
	// Budgets has an entry for each Wasm mod whose conformance was checked.
	Budgets []conformance.Usage
}

// Failure is a test that failed, and why.
type Failure struct{ Test, Message string }

// Result is what came of one test.
type Result struct {
	Mod, Test, File string
	Seconds         float64
	// Message is empty if it passed.
	Message string `json:",omitempty"`
	// Log holds the last lines that mods logged, if it failed.
	Log []string `json:",omitempty"`
}

func (r *Report) add(results ...Result) {
	for _, result := range results {
		if result.Message == "" {
			r.Passed++
			result.Log = nil
		} else {
			r.Failed++
			r.Failures = append(r.Failures, Failure{result.Test, result.Message})
		}
		r.Tests = append(r.Tests, result)
	}
}

// String lists the tests, then what mods used, then the failures in full, then the totals.
func (r *Report) String() string {
	var passes, failures strings.Builder
	for _, t := range r.Tests {
		title := printable(t.Mod + ": " + t.Test)
		if t.Message == "" {
			fmt.Fprintf(&passes, "ok    %s\n", title)
			continue
		}
		fmt.Fprintf(&failures, "FAIL  %s\n%s\n", title, indent(t.Message))
		if len(t.Log) > 0 {
			fmt.Fprintf(&failures, "%s\n", indent("the log ends with:\n"+indent(strings.Join(t.Log, "\n"))))
		}
	}
	for _, usage := range r.Budgets {
		fmt.Fprintf(&passes, "used  %s: %v\n", printable(usage.Mod), usage)
		for _, note := range usage.Notes {
			fmt.Fprintln(&passes, indent("note: "+note))
		}
	}
	return passes.String() + failures.String() + r.Totals() + "\n"
}

// Totals sums the report up in a line.
func (r *Report) Totals() string {
	switch {
	case len(r.Tests) == 0 && r.Skipped > 0:
		return fmt.Sprintf("no tests ran: --run matches none of the %d that were found", r.Skipped)
	case len(r.Tests) == 0:
		return "no tests found: a mod's tests are the .json files in its " + folder + " folder"
	case r.Skipped > 0:
		return fmt.Sprintf("%d passed, %d failed, %d left out by --run", r.Passed, r.Failed, r.Skipped)
	}
	return fmt.Sprintf("%d passed, %d failed", r.Passed, r.Failed)
}

// WriteJUnit writes the report as JUnit XML, with a suite for each mod.
func (r *Report) WriteJUnit(w io.Writer) error {
	var suites junit.Testsuites
	for tests := r.Tests; len(tests) > 0; {
		suite, seconds := junit.Testsuite{Name: tests[0].Mod, ID: len(suites.Suites)}, 0.0
		for ; len(tests) > 0 && tests[0].Mod == suite.Name; tests = tests[1:] {
			suite.AddTestcase(tests[0].testcase())
			seconds += tests[0].Seconds
		}
		suite.Time = fmt.Sprintf("%.3f", seconds)
		suites.AddSuite(suite)
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	return suites.WriteXML(w)
}

func (r Result) testcase() junit.Testcase {
	c := junit.Testcase{Name: r.Test, Classname: r.Mod, Time: fmt.Sprintf("%.3f", r.Seconds)}
	if r.Message != "" {
		first, _, _ := strings.Cut(r.Message, "\n")
		c.Failure = &junit.Result{Message: first, Data: eachLine(r.Message, "")}
	}
	if len(r.Log) > 0 {
		c.SystemOut = &junit.Output{Data: eachLine(strings.Join(r.Log, "\n"), "")}
	}
	return c
}

func indent(text string) string { return eachLine(text, "    ") }

func eachLine(text, prefix string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = prefix + printable(line)
	}
	return strings.Join(lines, "\n")
}

// printable keeps mods' text from steering a terminal or breaking XML.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsGraphic(r) || r == '\t' || unicode.Is(unicode.Join_Control, r) {
			return r
		}
		return unicode.ReplacementChar
	}, text)
}
