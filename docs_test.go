package modhost_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	codeBlock    = regexp.MustCompile("(?ms)(?:^<!-- from: (\\S+) -->\n)?^```(\\w*)\n(.*?)^```$")
	inlineCode   = regexp.MustCompile("`[^`\n]*`")
	markdownLink = regexp.MustCompile(`\]\(([^)\s:]*)\)`)
	heading      = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchors = regexp.MustCompile(`[^\w\- ]`)
)

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Error(err)
	}
	return string(text)
}

func pages(t *testing.T) (paths []string) {
	for _, pattern := range []string{"*.md", "docs/*.md", "mods/*.md"} {
		found, _ := filepath.Glob(pattern)
		paths = append(paths, found...)
	}
	if len(paths) < 10 {
		t.Fatalf("found only %v", paths)
	}
	return paths
}

// flatten drops indentation, and the word that starts a command in a test script.
func flatten(text string) string {
	var lines []string
	for line := range strings.Lines(text) {
		lines = append(lines, strings.TrimPrefix(strings.TrimSpace(line), "exec "))
	}
	return strings.Join(lines, "\n")
}

func TestCodeInTheDocsComesFromFilesThatTestsRun(t *testing.T) {
	for _, page := range pages(t) {
		for _, block := range codeBlock.FindAllStringSubmatch(read(t, page), -1) {
			source, language, code := block[1], block[2], block[3]
			first, _, _ := strings.Cut(code, "\n")
			switch {
			case source != "" && !strings.Contains(flatten(read(t, source)), flatten(code)):
				t.Errorf("%s: the block that starts %q is not in %s", page, first, source)
			case source == "" && !slices.Contains([]string{"", "sh", "text"}, language):
				t.Errorf("%s: the block that starts %q does not say which file it is from", page, first)
			}
		}
	}
}

func TestLinksInTheDocsLeadSomewhere(t *testing.T) {
	for _, page := range pages(t) {
		prose := inlineCode.ReplaceAllString(codeBlock.ReplaceAllString(read(t, page), ""), "")
		for _, link := range markdownLink.FindAllStringSubmatch(prose, -1) {
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchors(read(t, target)), anchor) {
				t.Errorf("%s: nothing is at %s", page, link[1])
			}
		}
	}
}

func anchors(page string) (names []string) {
	for _, match := range heading.FindAllStringSubmatch(page, -1) {
		names = append(names, strings.ReplaceAll(notInAnchors.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return names
}
