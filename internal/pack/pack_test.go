package pack_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modhost/modhost/internal/pack"
	"github.com/modhost/modhost/internal/problem"
)

// files maps paths under a mods directory to their content.
type files map[string]string

const (
	effectsDir = "/Server/Entity/Effects/"
	statsDir   = "/Server/Entity/Stats/"
	itemsDir   = "/Server/Item/Items/"
	prefabsDir = "/Server/Prefabs/"
)

// manifest is that of the mod x:name. more starts on line 2.
func manifest(name, version, more string) string {
	return fmt.Sprintf("{\"Group\": \"x\", \"Name\": %q, \"Version\": %q,\n%s}", name, version, more)
}

// write puts fs in the folder "mods" of a new working directory.
func write(t testing.TB, fs files) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range fs {
		name = filepath.Join("mods", name)
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.WriteFile(name, []byte(content), 0o644))
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func find(t testing.TB, dir string, options pack.Options) ([]*pack.Mod, *problem.List) {
	t.Helper()
	problems := &problem.List{}
	mods, err := pack.Find(dir, options, problems)
	must(t, err)
	return mods, problems
}

// read loads fs as far as its assets, giving each mod that lacks one a plain manifest.
func read(t testing.TB, fs files) (*pack.Assets, *problem.List) {
	t.Helper()
	write(t, withManifests(fs))
	mods, problems := find(t, "mods", pack.Options{})
	return pack.ReadAssets(mods, problems), problems
}

func withManifests(fs files) files {
	all := files{}
	for name, content := range fs {
		mod, _, _ := strings.Cut(name, "/")
		if all[name] = content; fs[mod+"/manifest.json"] == "" {
			all[mod+"/manifest.json"] = manifest(mod, "1.0", "")
		}
	}
	return all
}

// expect checks that there is one problem for each of want, with its parts, which … separates, in order.
func expect(t testing.TB, got []problem.Problem, want ...string) {
	t.Helper()
	ok := len(got) == len(want)
	for i := 0; ok && i < len(got); i++ {
		rest := filepath.ToSlash(got[i].String())
		for part := range strings.SplitSeq(want[i], "…") {
			if ok {
				_, rest, ok = strings.Cut(rest, part)
			}
		}
	}
	if !ok {
		t.Errorf("got:\n%v\nwant:\n%s", problem.Error(got), strings.Join(want, "\n"))
	}
}

func expectNone(t testing.TB, problems *problem.List) {
	t.Helper()
	expect(t, problems.Errors())
	expect(t, problems.Warnings())
}

func equal(t testing.TB, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("got %s, want %s", text, want)
	}
}

func Example() {
	var problems problem.List
	mods, err := pack.Find("testdata/mods", pack.Options{}, &problems)
	if err != nil {
		panic(err)
	}
	assets := pack.ReadAssets(mods, &problems)
	catalogs := assets.Build(nil)
	fmt.Println(mods, problems.Errors(), problems.Warnings())
	fmt.Println(catalogs.Prefabs["Yeti"].Stats)
	fmt.Println(assets.Languages.DeathMessage("en-GB", "server.general.killedBy", "server.general.damageCauses.frostbite"))
	fmt.Println(assets.Languages.Translate("de", "server.general.thawed", map[string]string{"name": "Ada"}))
	// Output:
	// [acme:frost 1.0.0] [] []
	// map[Health:80]
	// You were killed by the cold.
	// Ada has thawed, and can move again.
}
