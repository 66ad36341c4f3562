package scaffold

import (
	"cmp"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
)

// maxName is in letters, and leaves room in an id or a file name for what follows.
const maxName = 40

var (
	unfitForName    = regexp.MustCompile(`[^\pL\pM\pN_-]+`)
	unfitForPackage = regexp.MustCompile(`[^a-z0-9]+`)
)

// freeName names a mod after its folder, with a number if a mod beside it has that name.
func freeName(dir string) string {
	letters := []rune(unfitForName.ReplaceAllString(norm.NFC.String(filepath.Base(dir)), "-"))
	base := cmp.Or(strings.Trim(string(letters[:min(len(letters), maxName)]), "-"), "mod")
	// A parent that does not exist yet has no mods.
	neighbours, _ := pack.Find(filepath.Dir(dir), pack.Options{}, &problem.List{})
	name := base
	taken := func(m *pack.Mod) bool { return strings.EqualFold(m.Manifest.Name, name) }
	for n := 2; slices.ContainsFunc(neighbours, taken); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}

// packageName is valid for a Go module and for a crate. Its prefix keeps it clear
// of keywords, leading digits, and names such as std and modhost.
func packageName(name string) string {
	return strings.TrimSuffix(unfitForPackage.ReplaceAllString("mod-"+strings.ToLower(name), "-"), "-")
}
