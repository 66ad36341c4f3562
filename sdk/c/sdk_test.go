package c

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/modhost/modhost/host"
	"github.com/modhost/modhost/internal/conformance/suite"
	"github.com/modhost/modhost/internal/testkit"
	"github.com/modhost/modhost/internal/testkit/engines"
	"github.com/modhost/modhost/internal/testkit/modtest"
)

// Package conformance runs the same mod as C.
func TestConformsAsCPlusPlus(t *testing.T) {
	dir := build(t, folder(t, "../../conformance/c", ".cpp"), "-std=c++20")
	wasm, err := os.ReadFile(filepath.Join(dir, "mod.wasm"))
	testkit.Must(t, err)
	report, err := suite.Run(wasm, engines.All(), t.TempDir())
	testkit.Must(t, err)
	if report.Failed > 0 {
		t.Error(report)
	}
}

func TestHabitsAndBlunders(t *testing.T) {
	inBothLanguages(t, func(t *testing.T, ext string) {
		faults, seen := play(t, build(t, folder(t, "testdata/habits", ext)), 16)
		for topic, want := range map[string]string{
			"handles": `nobody new#\d+`, "cut": "1234567", "full": "123456é", "libc": `1\.4142`, "intact": "1",
			"defaults": "new 1 3 6 cd 64", "stat": "Health 100", "near": "1 4 0 0 1",
			"vectors": `5 25 \(0 0 -3\) \(1\.5 2 0\) 0`, "columns": "1",
		} {
			lines := slices.Compact(seen[topic])
			if len(lines) != 1 || !regexp.MustCompile("^"+want+"$").MatchString(lines[0]) {
				t.Errorf("%s: logged %q, want %q", topic, lines, want)
			}
		}
		if places := seen["scratch"][2:10]; len(slices.Compact(places)) != 1 {
			t.Errorf("working memory kept moving: %q", places)
		}
		expectFaults(t, faults,
			`"asserts" panicked on tick 11; .*blunders\.c(pp)?:7: assertion failed: tick != 11\n(.*\n)*    at insist.*\n    at asserts`,
			`"panics" panicked on tick 12; .*blunders\.c(pp)?:17: two lines of 100\n(.*\n)*    at panics`,
			`"filters_late" .* define it with MH_FILTER`,
			`"cancels_nothing" .* give the system MH_HANDLE`,
			`"cancels_too_far" .* was given row 1 of 1`,
			`"wants_it_all" .* too many for working memory`,
		)
	})
}

func expectFaults(t *testing.T, faults []host.Fault, patterns ...string) {
	t.Helper()
	if len(faults) != len(patterns) {
		t.Fatalf("got %d faults, want %d: %v", len(faults), len(patterns), faults)
	}
	for i, pattern := range patterns {
		if !regexp.MustCompile(pattern).MatchString(faults[i].String()) {
			t.Errorf("the fault\n%s\ndoes not match %s", faults[i], pattern)
		}
	}
}

func TestCAndCPlusPlusShareATypeInOneMod(t *testing.T) {
	testkit.OnlyExercises(t, "zig")
	faults, seen := play(t, build(t, folder(t, "testdata/mixed", ".c")), 3)
	if want := []string{"3", "5"}; !slices.Equal(seen["ranked"], want) {
		t.Errorf("ranked %q, want %q", seen["ranked"], want)
	}
	expectFaults(t, faults, `"rank" panicked on tick 3; .*libc\+\+: out_of_range(.*\n)*    at league::rank`)
}

const include = "#include \"modhost.h\"\n"

func TestLoadErrorsSayWhatToDo(t *testing.T) {
	testkit.OnlyExercises(t, "zig")
	for want, sources := range map[string]files{
		"Heat: two files define this type differently": {
			"a.c": include + "MH_COMPONENT(Heat, (float, degrees));", "b.c": include + "MH_COMPONENT(Heat, (double, degrees));",
		},
		"both: a system takes only one of": {"a.c": include + "MH_SYSTEM(both, MH_STARTUP, MH_HANDLE(MhDied, deaths)) {}"},
		"Nowhere":                          {"a.c": include + `MH_ASSET(MhEffectId, poison, "Nowhere");`},
	} {
		if _, err := modtest.Open(t, build(t, sources), host.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want an error with %q", err, want)
		}
	}
}

func TestTheCompilerRejectsMisuse(t *testing.T) {
	testkit.OnlyExercises(t, "zig")
	// One build checks them all: each line must get an error of its own.
	misuses := []struct{ code, message string }{
		{"MH_COMPONENT(A, (float *, pointer));", "a field must be a bool"},
		{"MH_COMPONENT(B, (size_t, unsized));", "a field must be a bool"},
		{"MH_STRUCT(C, (float, x), MH_READ_ONLY);", "MH_STRUCT takes only fields"},
		{`MH_COMPONENT(D, (float, x), MH_FIELD_RENAMED_FROM(y, "z"));`, "no member named 'y'"},
		{"MH_SYSTEM(e, MH_READ(MhDied, column)) {}", "is not a component"},
		{"MH_SYSTEM(f, MH_HANDLE(MhPosition, events)) {}", "is not an event"},
		{"MH_SYSTEM(g, MH_READ_RESOURCE(MhPosition, one)) {}", "is not a resource"},
		{"MH_SYSTEM(h, MH_READ(MhPosition, at)) { at[0].x = 1; }", "read-only|const"},
		{"MH_SYSTEM(i) { mh_send(t, MH_NOBODY, (MhPosition){}); }", "no matching function"},
		{"MH_SYSTEM(j) { mh_has_tag(t, MH_NOBODY, MH_NO_EFFECT); }", "no matching function|different enumeration type"},
		{"MH_SYSTEM(k) { char *text = 0; mh_set_text(text, \"\"); }", `expected a char\[N\] field`},
		{"MH_SYSTEM(l) { mh_hide(t, MH_NOBODY, MH_NOBODY, MhVelocity); }", "no client receives this type"},
		{"MH_SYSTEM(m) { mh_tell(t, MH_NOBODY, MH_NOBODY, (MhPosition){1, 2, 3}); }", "is not an event"},
		{"MH_COMPONENT(N, MH_FROM_CLIENTS);", "clients can send only events"},
		{"MH_RESOURCE(O, MH_TO_OWNER);", "only a component or an event has an owner"},
		{"MH_EVENT(P, MH_UNSAVED);", "only a component or a resource can be unsaved"},
		{"MH_COMPONENT(Q, (float, x), MH_OWNER_ONLY(y));", "no member named 'y'"},
	}
	code := include
	for _, m := range misuses {
		code += m.code + "\n"
	}
	inBothLanguages(t, func(t *testing.T, ext string) {
		_, err := tryBuild(t, files{"bad" + ext: code}, "-ferror-limit=0")
		if err == nil {
			t.Fatal("it compiled")
		}
		for i, m := range misuses {
			if !regexp.MustCompile(`bad\.c(pp)?:` + strconv.Itoa(i+2) + `:\d+: error: .*(` + m.message + ")").MatchString(err.Error()) {
				t.Errorf("%s did not get the error %q", m.code, m.message)
			}
		}
	})
}
