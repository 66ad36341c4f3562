package pack

import (
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/Masterminds/semver/v3"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
)

const (
	manifestName = "manifest.json"
	// maxIDLength is the limit, in bytes, on the id of a mod or an asset.
	maxIDLength = 256
)

// The keys of a manifest that map mod ids to version ranges.
const (
	keyDependencies = "Dependencies"
	keyOptional     = "OptionalDependencies"
	keyLoadBefore   = "LoadBefore"
	keyConflicts    = "Conflicts"
)

var relationKeys = []string{keyDependencies, keyOptional, keyLoadBefore, keyConflicts}

// Manifest is what the host reads of a manifest.json.
type Manifest struct {
	Group                string            `doc:"Who makes the mod. The mod's id is Group:Name."`
	Name                 string            `doc:"The mod's name. The mod's id is Group:Name."`
	Version              string            `doc:"The mod's version, such as 1.2.0."`
	Dependencies         map[string]string `doc:"Mods that must be present, and load first: id to version range, such as * or >=1.0 <2."`
	OptionalDependencies map[string]string `doc:"Mods that load first if they are present: id to version range."`
	LoadBefore           map[string]string `doc:"Mods that load after this one if they are present: id to version range."`
	Conflicts            map[string]string `doc:"Mods that cannot be loaded with this one: id to version range."`
	DisabledByDefault    bool              `doc:"The mod is left out unless the operator enables it."`
	Wasm                 string            `doc:"The mod's WebAssembly file, as a path inside its folder."`
	Build                string            `doc:"How modhost build and modhost dev make the Wasm file: go, rust, c, zig, assemblyscript or a command line."`
	Main                 string            `doc:"Names Java code, which is not run."`
}

// relation is one entry of Dependencies or its like.
type relation struct {
	problem.Place
	id, versions string
	constraints  *semver.Constraints // nil allows any version
}

func (r relation) allows(m *Mod) bool {
	return r.constraints == nil || m.manifest == nil || r.constraints.Check(m.Version)
}

// wants returns the mod's dependencies as written, optional ones first.
func (m *Mod) wants() []relation {
	return slices.Concat(m.relations[keyOptional], m.relations[keyDependencies])
}

var (
	barePlaceholder = regexp.MustCompile(`("\s*:\s*)(\$\{[^{}"\\\n]*\})`)
	leadingVersion  = regexp.MustCompile(`\d{1,18}(\.\d{1,18}){0,2}`)
)

func isPlaceholder(text string) bool { return strings.Contains(text, "${") }

// openMod reads the manifest in fsys. Its problems stay with the mod until the mod is chosen for loading.
func openMod(fsys fs.FS, dir, folderName string) *Mod {
	m := &Mod{FS: fsys, Dir: dir, relations: map[string][]relation{}}
	if m.parseManifest(); m.manifest != nil {
		m.decodeManifest()
	}
	m.Broken = m.problems.Failed()
	m.identify(folderName)
	return m
}

func (m *Mod) parseManifest() {
	file := m.Path(manifestName)
	data, err := jsonc.ReadBytes(m.FS, findEntry(m.FS, manifestName), jsonc.MaxSize)
	if err != nil {
		m.problems.Errorf(m.Place(), "cannot read the file: %v; every mod needs one, like %s", err, exampleManifest)
		return
	}
	// Build templates leave placeholders without quotes, too.
	root := jsonc.Parse(file, barePlaceholder.ReplaceAll(data, []byte(`$1"$2"`)), &m.problems)
	if root != nil && root.Kind != jsonc.Object {
		m.problems.Errorf(root.Place, "a manifest must be an object, like %s", exampleManifest)
		return
	}
	m.manifest = root
}

const exampleManifest = `{"Group": "acme", "Name": "frost", "Version": "1.0.0"}`

// findEntry returns name as the top folder of fsys spells it.
func findEntry(fsys fs.FS, name string) string {
	if _, err := fs.Stat(fsys, name); err != nil {
		entries, _ := fs.ReadDir(fsys, ".") // the caller reports a failure when it opens the name
		for _, entry := range entries {
			if strings.EqualFold(entry.Name(), name) {
				return entry.Name()
			}
		}
	}
	return name
}

func (m *Mod) decodeManifest() {
	var unfilled []string
	for _, key := range append([]string{"DisabledByDefault"}, relationKeys...) {
		if n := m.manifest.Get(key); n != nil && isPlaceholder(n.Text) {
			m.problems.Warnf(n.Place, "%s is the unfilled placeholder %s, and is ignored", key, n.Text)
			unfilled = append(unfilled, key)
		}
	}
	m.manifest = m.manifest.Without(unfilled...)
	var file struct {
		Manifest
		Others *jsonc.Node `json:",rest"` //nolint:staticcheck // jsonc's own option
	}
	d := jsonc.Decoder{Problems: &m.problems}
	d.Decode(m.manifest, &file)
	m.Manifest = file.Manifest
	if file.Others != nil {
		m.warnOfMisspelling(file.Others.Children)
	}
	for _, key := range relationKeys {
		if n := m.manifest.Get(key); n != nil && n.Kind == jsonc.Object {
			for _, entry := range n.Children {
				if key != keyDependencies && !strings.Contains(entry.Key, ":") && !isPlaceholder(entry.Key) {
					m.problems.Warnf(entry.Place, "%q in %s matches no mod; write its whole id, as Group:Name", entry.Key, key)
				}
				m.relations[key] = append(m.relations[key], m.parseRelation(entry, d.Reported(entry)))
			}
		}
	}
	if m.Manifest.Main != "" {
		m.problems.Warnf(m.Place("Main"), "Main names Java code, which does not run here; only the mod's data is loaded")
	}
	m.checkWasmPath()
}

// warnOfMisspelling passes over keys that are near no known one, since tools add their own.
func (m *Mod) warnOfMisspelling(others []*jsonc.Node) {
	known := append([]string{"Group", "Name", "Version", "DisabledByDefault", "Wasm", "Build"}, relationKeys...)
	for _, n := range others {
		if hint := m.problems.Hint(n.Key, slices.Values(known)); hint != "" {
			m.problems.Warnf(n.Place, "unknown key %q%s", n.Key, hint)
		}
	}
}

func (m *Mod) parseRelation(entry *jsonc.Node, reported bool) relation {
	r := relation{Place: entry.Place, id: strings.TrimSpace(entry.Key), versions: strings.TrimSpace(entry.Text)}
	switch {
	case reported || entry.Kind == jsonc.Null || r.versions == "" || r.versions == "*" || isGameModule(r.id):
	case isPlaceholder(r.versions):
		m.problems.Warnf(r.Place, "the version range of %s is the unfilled placeholder %s; any version will do", r.id, r.versions)
	default:
		constraints, err := semver.NewConstraint(r.versions)
		if err != nil {
			m.problems.Errorf(r.Place, `cannot read the version range %q of %s; write one like "*", ">=1.0 <2", "^1.2" or "2.17.x"`, r.versions, r.id)
			break
		}
		constraints.IncludePrerelease = true
		r.constraints = constraints
	}
	return r
}

// isGameModule reports whether id names a part of Hytale itself.
func isGameModule(id string) bool { return strings.HasPrefix(strings.ToLower(id), "hytale:") }

func (m *Mod) checkWasmPath() {
	written := m.Manifest.Wasm
	if written == "" {
		return
	}
	m.Manifest.Wasm = path.Clean(strings.ReplaceAll(written, `\`, "/"))
	if !fs.ValidPath(m.Manifest.Wasm) || m.Manifest.Wasm == "." || strings.Contains(written, ":") {
		m.problems.Errorf(m.Place("Wasm"), `Wasm must name a file inside the mod's folder, such as "mod.wasm", not %q`, written)
		m.Manifest.Wasm = ""
	}
}

// identify sets the id and the version, falling back where the manifest has none.
func (m *Mod) identify(folderName string) {
	fill := func(key string, value *string, fallback string) (fellBack bool) {
		switch *value = strings.TrimSpace(*value); {
		case isPlaceholder(*value):
			m.problems.Warnf(m.Place(key), "%s is the unfilled placeholder %s; using %q", key, *value, fallback)
		case *value != "":
			return false
		case !m.Broken:
			m.problems.Warnf(m.Place(key), "%s is missing; using %q", key, fallback)
		}
		*value = fallback
		return true
	}
	group, name := fill("Group", &m.Manifest.Group, folderName), fill("Name", &m.Manifest.Name, folderName)
	m.namedByFolder, m.folderName = group || name, folderName
	fill("Version", &m.Manifest.Version, "0.0.0")
	if m.ID = m.Manifest.Group + ":" + m.Manifest.Name; !validID(m.ID) {
		m.problems.Errorf(m.Place("Name"), "the id %q %s", m.ID, idRule)
	}
	var err error
	if m.Version, err = semver.NewVersion(m.Manifest.Version); err != nil {
		if m.Version, err = semver.NewVersion(leadingVersion.FindString(m.Manifest.Version)); err != nil {
			m.Version = semver.MustParse("0.0.0")
		}
		m.problems.Warnf(m.Place("Version"), "Version %q is not like 1.2.0 or 1.2-beta; using %s", m.Manifest.Version, m.Version)
	}
}

const idRule = "must have 1 to 256 bytes and no control characters"

func validID(id string) bool {
	return id != "" && len(id) <= maxIDLength && !strings.ContainsFunc(id, unicode.IsControl)
}
