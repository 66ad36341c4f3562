package testkit

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

var (
	codeBlock  = regexp.MustCompile("(?ms)(?:^<!-- from: (\\S+) -->\n)?^```(\\w*)\n(.*?)^```$")
	inlineCode = regexp.MustCompile("`([^`\n]*)`")
	comment    = regexp.MustCompile(`(?m)(^| )#.*$`)
)

// Page is a file of the manual.
type Page struct {
	Path string
	// Prose is the text outside the blocks, and Spans the code within that.
	Prose  string
	Spans  []string
	Blocks []Block
}

// Block is fenced code. Source is the file that it says it is from, if it does.
type Block struct{ Source, Language, Code string }

// Manual reads every page of the repository at root.
func Manual(t testing.TB, root string) (pages []Page) {
	t.Helper()
	for _, pattern := range []string{"*.md", "*/*.md", "examples/*/*.md"} {
		paths, err := filepath.Glob(filepath.Join(root, pattern))
		Must(t, err)
		for _, path := range paths {
			pages = append(pages, ReadPage(t, path))
		}
	}
	if len(pages) < 10 {
		t.Fatalf("found only %d pages", len(pages))
	}
	return pages
}

// ReadPage reads one Markdown file.
func ReadPage(t testing.TB, path string) Page {
	t.Helper()
	text, err := os.ReadFile(path)
	Must(t, err)
	page := Page{Path: filepath.ToSlash(path), Prose: codeBlock.ReplaceAllString(string(text), "")}
	for _, match := range codeBlock.FindAllStringSubmatch(string(text), -1) {
		page.Blocks = append(page.Blocks, Block{Source: match[1], Language: match[2], Code: match[3]})
	}
	for _, match := range inlineCode.FindAllStringSubmatch(page.Prose, -1) {
		page.Spans = append(page.Spans, match[1])
	}
	return page
}

// Commands lists the commands in the page's shell blocks, without their comments.
func (p Page) Commands() (commands []string) {
	for _, block := range p.Blocks {
		if block.Language != "sh" {
			continue
		}
		script := strings.NewReplacer("\\\n", "", "&&", "\n").Replace(comment.ReplaceAllString(block.Code, ""))
		for line := range strings.Lines(script) {
			commands = append(commands, strings.TrimSpace(line))
		}
	}
	return commands
}
