package bindgen

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/modhost/modhost/schema"
)

// ident is a name as words of ASCII letters and digits. The first starts with a letter.
type ident []string

var (
	wordBreak = regexp.MustCompile(`([a-z0-9])([A-Z])`)
	// acronymEnd parts HPBonus, but not IDs.
	acronymEnd = regexp.MustCompile(`([A-Z])([A-Z][a-z]{2})`)
	word       = regexp.MustCompile(`[A-Za-z0-9]+`)
	unfitNote  = regexp.MustCompile(`[^A-Za-z0-9 .,:;/_+'()\[\]-]`)
)

func wordsOf(name string) []string {
	return word.FindAllString(acronymEnd.ReplaceAllString(wordBreak.ReplaceAllString(name, "$1 $2"), "$1 $2"), -1)
}

// identOf makes a name of any text, with fallback in front where it has to.
func identOf(name, fallback string) ident {
	words := wordsOf(name)
	if len(words) == 0 || words[0][0] <= '9' {
		return append(ident{fallback}, words...)
	}
	return words
}

// fieldIdent fails for a name that no identifier would link to.
func fieldIdent(name string) (ident, bool) {
	id := identOf(name, "field")
	return id, id.lower() == schema.Key(name)
}

// pascal is PerSecond.
func (id ident) pascal() string {
	var name strings.Builder
	for _, w := range id {
		name.WriteString(strings.ToUpper(w[:1]) + w[1:])
	}
	return name.String()
}

// snake is per_second.
func (id ident) snake() string { return strings.ToLower(strings.Join(id, "_")) }

// lower is persecond.
func (id ident) lower() string { return strings.ToLower(strings.Join(id, "")) }

// avoiding adds an underscore to a reserved name. No ident ends in one, and fields link regardless.
func avoiding(reserved []string, name string) string {
	if slices.Contains(reserved, name) {
		return name + "_"
	}
	return name
}

// scope hands out names that differ in every spelling. It holds the latest number that each was given.
type scope map[string]int

func (s scope) claim(wanted ident) ident {
	id := wanted
	for s[id.lower()] > 0 {
		s[wanted.lower()]++
		id = slices.Concat(wanted, ident{strconv.Itoa(s[wanted.lower()])})
	}
	s[id.lower()] = 1
	return id
}

// note is one line that cannot end, continue or mark up a comment.
type note string

func notef(format string, args ...any) note {
	return note(unfitNote.ReplaceAllString(fmt.Sprintf(format, args...), "_"))
}
