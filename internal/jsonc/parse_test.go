package jsonc_test

import (
	"encoding/json"
	"strings"
	"testing"
	"testing/fstest"

	"golang.org/x/text/encoding/unicode"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
)

func parse(t testing.TB, text string) *jsonc.Node {
	t.Helper()
	var problems problem.List
	n := jsonc.Parse("f", []byte(text), &problems)
	if problems.Failed() {
		t.Fatal(problems.Err())
	}
	return n
}

func marshal(t testing.TB, v any) string {
	t.Helper()
	text, err := json.Marshal(v)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// expect checks that there is one problem for each of want, which starts with it.
func expect(t *testing.T, got []problem.Problem, want ...string) {
	t.Helper()
	ok := len(got) == len(want)
	for i := 0; ok && i < len(got); i++ {
		ok = strings.HasPrefix(got[i].String(), want[i])
	}
	if !ok {
		t.Errorf("got:\n%v\nwant:\n%s", problem.Error(got), strings.Join(want, "\n"))
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "{\n\"A\": \"é\\u0021\",\n\"B\": [1,\n2]\n}"
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(clean)
		return text
	}
	for name, text := range map[string]string{
		"clean":           clean,
		"UTF-8 mark":      "\ufeff" + clean,
		"UTF-16LE":        utf16(unicode.LittleEndian),
		"UTF-16BE":        utf16(unicode.BigEndian),
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":              strings.ReplaceAll(clean, "\n", "\r"),
		"comments":        strings.Replace(clean, "{", `{ /* " */ // `+strings.Repeat("[", 200), 1) + " // no newline",
		"comment keys":    strings.Replace(clean, "{", `{"$Comment": {"x": "`+strings.Repeat(`\"[`, 200)+`"}, "$Comment": 2,`, 1),
		"separate accent": strings.Replace(clean, "é", "e\u0301", 1),
		"trailing commas": strings.Replace(clean, "2]", "2,],", 1),
	} {
		n := parse(t, text)
		if got := marshal(t, n); got != `{"A":"é!","B":[1,2]}` {
			t.Errorf("%s: got %s", name, got)
		}
		if a, b := n.Get("a").Line, n.Nearest("b", "1", "deeper").Line; a != 2 || b != 4 {
			t.Errorf("%s: the lines are %d and %d, want 2 and 4", name, a, b)
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	for _, c := range []struct{ text, place, cause string }{
		{"", "f:1", "empty"},
		{"```json\n{}\n```", "f:1", "``` lines"},
		{" // nothing\n", "f:1", "empty"},
		{"{\n\"A\": 1\n\"B\": 2}", "f:3", "comma missing"},
		{"{\n'A': 1}", "f:2", "double quotes"},
		{"{“A”: 1}", "f:1", "double quotes"},
		{"{A: 1}", "f:1", "double quotes"},
		{"{\"A\": 1,5}", "f:1", "decimals take a point"},
		{"{\"A\": True}", "f:1", "lower case"},
		{"{\"A\":\u00a01}", "f:1", "invisible"},
		{"# hi\n{}", "f:1", "comments start with //"},
		{`{"A": "C:\dir"}`, "f:1", "backslash"},
		{"{\n\"A\": [1\n", "f:2", "ends too soon"},
		{"{} /* open", "f:1", "ends too soon"},
		{"{\x00}\x00", "f:1", "save it as UTF-8"},
		{"\n" + strings.Repeat("[", 1<<20), "f:2", "128 levels"},
		{"[" + strings.Repeat("0,", jsonc.MaxValues) + "]", "f:1", "250000 values"},
		{strings.Repeat(" ", jsonc.MaxSize) + "{}", "f:1", "4 MiB"},
	} {
		var problems problem.List
		n := jsonc.Parse("f", []byte(c.text), &problems)
		if err := problems.Err(); n != nil || err == nil || !strings.HasPrefix(err.Error(), c.place+":") || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%.30q: got %v, want %q at %s", c.text, err, c.cause, c.place)
		}
	}
}

func TestOtherEncodingsAreNotMisreadInSilence(t *testing.T) {
	var problems problem.List
	jsonc.Parse("f", []byte("{\n\"A\": \"caf\xe9\"}"), &problems)
	expect(t, problems.Errors())
	expect(t, problems.Warnings(), "f:2: a character here is not UTF-8")
}

func TestReadFile(t *testing.T) {
	fsys := fstest.MapFS{"ok": {Data: []byte("1")}, "dir/x": {}, "huge": {Data: make([]byte, jsonc.MaxSize+1)}}
	var problems problem.List
	for _, name := range []string{"ok", "dir", "huge", "none"} {
		if n := jsonc.ReadFile(fsys, name, "m/"+name, &problems); (n != nil) != (name == "ok") {
			t.Errorf("%s gave %v", name, n)
		}
	}
	expect(t, problems.Errors(), "m/dir: cannot read the file: it is not a regular file",
		"m/huge: cannot read the file: it is larger than the limit of 4 MiB", "m/none: cannot read the file: file does not exist")
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(`{"Name": "x", /* c */ "Size": "2", "Kids": [{"Mode": "fast"},], "$c": 1, "Raw": {"a": [null]}}`))
	f.Add([]byte(`{"Home": [1, 2, 3], "Slots": [{"Item": "a"}], "Label": "é", "Tags": {"a": "b"}}`))
	f.Add([]byte("\xff\xfe{\x00}\x00"))
	layout := chestSchema(f)
	f.Fuzz(func(t *testing.T, data []byte) {
		var problems problem.List
		n := jsonc.Parse("f", data, &problems)
		if (n == nil) != problems.Failed() {
			t.Fatalf("got the tree %v with the errors %v", n, problems.Err())
		}
		if n == nil {
			return
		}
		text, _ := n.MarshalJSON()
		if again, _ := parse(t, string(text)).MarshalJSON(); !json.Valid(text) || string(again) != string(text) {
			t.Fatalf("%s came back as %s", text, again)
		}
		d := jsonc.Decoder{Problems: &problems}
		ok := d.Decode(jsonc.Overlay(n, n, wholeW), new(sample))
		if ok == problems.Failed() {
			t.Fatalf("Decode returned %v with the errors %v", ok, problems.Err())
		}
		d.Row(n, layout, make([]byte, layout.Size))
	})
}
