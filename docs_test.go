package modhost_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/testkit"
)

var (
	inlineCode   = regexp.MustCompile("`[^`\n]*`")
	markdownLink = regexp.MustCompile(`\]\(([^)\s:]*)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchors = regexp.MustCompile(`[^\w\- ]`)

	word   = regexp.MustCompile(`\w+`)
	quoted = regexp.MustCompile(`"[^"]*"`)
	// apiName finds what is called, a member, a decorator, a macro and a constant.
	apiName    = regexp.MustCompile(`(\w+)(?:\(|!|::<|\[T\])|(?:\w\.|::|@|^\.)([a-zA-Z]\w*)|\b((?:MH|mh|MODHOST)_\w+)`)
	goTestRun  = regexp.MustCompile(`^(?:\w+=\S+ )?go test ((?:\./\S+ ?)+)(?:.*-(?:run|fuzz|bench) (\w+))?`)
	testHeader = regexp.MustCompile(`(?m)^func (?:Test|Fuzz|Benchmark)\w*`)
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Error(err)
	}
	return string(text)
}

// flatten drops indentation, and the word that starts a command in a test script.
func flatten(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimPrefix(strings.TrimSpace(line), "exec "))
	}
	return strings.Join(lines, "\n")
}

// Shell blocks are checked below, and by the tests of cmd/modhost.
func TestCodeInTheDocsComesFromFilesThatTestsRun(t *testing.T) {
	for _, page := range testkit.Manual(t, ".") {
		for _, block := range page.Blocks {
			first, _, _ := strings.Cut(block.Code, "\n")
			switch {
			case block.Source != "" && !strings.Contains(flatten(read(t, block.Source)), flatten(block.Code)):
				t.Errorf("%s: the block that starts %q is not in %s", page.Path, first, block.Source)
			case block.Source == "" && !slices.Contains([]string{"", "sh", "text"}, block.Language):
				t.Errorf("%s: the block that starts %q does not say which file it is from", page.Path, first)
			}
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	for _, page := range testkit.Manual(t, ".") {
		for _, link := range markdownLink.FindAllStringSubmatch(inlineCode.ReplaceAllString(page.Prose, ""), -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page.Path
			if file != "" {
				target = filepath.Join(filepath.Dir(page.Path), file)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(testkit.ReadPage(t, target)), anchor) {
				t.Errorf("%s: nothing is at %s", page.Path, link[1])
			}
		}
	}
}

func anchors(page testkit.Page) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(page.Prose, -1) {
		names = append(names, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}

func TestTheReadmeListsEveryPage(t *testing.T) {
	_, contents, _ := strings.Cut(read(t, "README.md"), "\n## Manual\n")
	for _, page := range testkit.Manual(t, ".") {
		if strings.HasPrefix(page.Path, "docs/") && !strings.Contains(contents, "("+page.Path+")") {
			t.Errorf("the README's table of pages lacks %s", page.Path)
		}
	}
}

// A -run that matches nothing passes, so a reader would never learn that it is stale.
func TestTestsThatTheDocsRunExist(t *testing.T) {
	for _, page := range testkit.Manual(t, ".") {
		for _, line := range slices.Concat(page.Commands(), page.Spans) {
			call := goTestRun.FindStringSubmatch(line)
			if call == nil || strings.HasPrefix(call[1], "./...") {
				continue
			}
			for dir := range strings.FieldsSeq(call[1]) {
				tests := testHeader.FindAllString(sources(t, strings.TrimSuffix(dir, "/..."), "_test.go"), -1)
				if !slices.ContainsFunc(tests, func(name string) bool { return strings.Contains(name, call[2]) }) {
					t.Errorf("%s: %s finds no test in %s", page.Path, line, dir)
				}
			}
		}
	}
}

// A language's guide is held to its SDK and the mods written with it, and the pages for Go programs to the public packages.
func TestNamesInTheDocsAreInTheCode(t *testing.T) {
	inLanguage := func(language string) string {
		return sources(t, "sdk/"+language, "") + sources(t, "examples/"+language, "") + sources(t, "conformance/"+language, "")
	}
	var library string
	for _, dir := range []string{"host", "ecs", "effects", "tags", "schema", "tables", "terrain", "netsync", "abi"} {
		library += sources(t, dir, ".go")
	}
	for path, code := range map[string]string{
		"go-mods": inLanguage("go"), "rust-mods": inLanguage("rust"), "c-mods": inLanguage("c"), "zig-mods": inLanguage("zig"), "assemblyscript-mods": inLanguage("assemblyscript"),
		"embedding": library, "libraries": library, "browser": sources(t, "web/static", ".js"),
	} {
		known := map[string]bool{}
		for _, name := range word.FindAllString(code, -1) {
			known[name] = true
		}
		for _, span := range testkit.ReadPage(t, "docs/"+path+".md").Spans {
			for _, match := range apiName.FindAllStringSubmatch(quoted.ReplaceAllString(span, ""), -1) {
				if name := match[1] + match[2] + match[3]; !known[name] && !slices.Contains(notOurs, name) {
					t.Errorf("docs/%s.md: %s: the code has no %s", path, span, name)
				}
			}
		}
	}
}

// notOurs are the names in those pages that belong to a language or its tools, or stand for a name of the reader's.
var notOurs = []string{"Now", "toml", "cc", "cxx", "SPELL", "EVENT"}

// sources joins the files under a folder whose names have a suffix, leaving out what builds make.
func sources(t *testing.T, dir, suffix string) string {
	var text strings.Builder
	testkit.Must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case slices.Contains([]string{"target", "node_modules", ".zig-cache"}, entry.Name()):
			return fs.SkipDir
		case entry.Type().IsRegular() && strings.HasSuffix(path, suffix) && !strings.HasSuffix(path, ".wasm"):
			text.WriteString(read(t, path))
		}
		return nil
	}))
	return text.String()
}
