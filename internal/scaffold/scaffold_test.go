package scaffold_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
	"github.com/modhost/modhost/internal/scaffold"
)

func TestModsAreNamedAfterTheirFoldersAndNeverCollide(t *testing.T) {
	mods := t.TempDir()
	for _, c := range []struct{ folder, name string }{
		{"Frost_Bite", "Frost_Bite"},
		{"a b", "a-b"},
		{"a.b", "a-b-2"},
		{"A-B", "A-B-3"},
		{"雪", "雪"},
		{"cafe\u0301", "café"},
		{"$#!", "mod"},
		{"${x}", "x"},
		{strings.Repeat("n", 100), strings.Repeat("n", 40)},
	} {
		if id, err := scaffold.Write(filepath.Join(mods, c.folder), "data"); err != nil || id != "local:"+c.name {
			t.Errorf("the folder %q gave %q, %v; want the name %q", c.folder, id, err, c.name)
		}
	}
	var problems problem.List
	found, err := pack.Find(mods, pack.Options{}, &problems)
	pack.ReadAssets(found, &problems).Build(nil)
	if err != nil || len(found) != 9 || problems.Failed() || len(problems.Warnings()) > 0 {
		t.Errorf("loaded %v: %v, %v, %v", found, err, problems.Errors(), problems.Warnings())
	}
}

func TestPackageNamesAreValid(t *testing.T) {
	valid := regexp.MustCompile(`^module mod(-[a-z0-9]+)*\n`)
	for _, folder := range []string{"std", "modhost", "9", "雪", "_a_", "A B"} {
		dir := filepath.Join(t.TempDir(), folder)
		if _, err := scaffold.Write(dir, "go"); err != nil {
			t.Fatal(err)
		}
		if goMod, _ := os.ReadFile(filepath.Join(dir, "go.mod")); !valid.Match(goMod) {
			t.Errorf("the folder %q gave:\n%s", folder, goMod)
		}
	}
}
