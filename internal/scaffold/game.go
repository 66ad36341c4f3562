package scaffold

import (
	"io/fs"
	"path"
	"regexp"
	"strings"

	"github.com/modhost/modhost"
)

const gameFolder = "mods"

// WriteGame makes dir, which must be missing or empty, a mods directory with the shipped game. It returns the mods' folders.
func WriteGame(dir string) (mods []string, err error) {
	readme, err := fs.ReadFile(modhost.GameSources, gameFolder+"/README.md")
	if err != nil {
		return nil, err
	}
	files := map[string]string{"README.md": awayFromRepository(string(readme))}
	manifests, _ := fs.Glob(modhost.GameSources, gameFolder+"/*/manifest.json") // the pattern is sound
	for _, manifest := range manifests {
		name := path.Base(path.Dir(manifest))
		own, err := readFolder(modhost.GameSources, path.Dir(manifest))
		if err == nil && own["main.go"] != "" {
			err = templates["go"].equip(own, name)
		}
		if err != nil {
			return nil, err
		}
		for file, text := range own {
			files[path.Join(name, file)] = text
		}
		mods = append(mods, name)
	}
	return mods, create(dir, files)
}

var linkToRepository = regexp.MustCompile(`\[([^]]*)\]\(\.\./([^)]*)\)`)

// awayFromRepository rewrites the game's README for a reader who has only the command.
func awayFromRepository(readme string) string {
	readme = linkToRepository.ReplaceAllString(readme, "$1 (modhost's `$2`)")
	return strings.NewReplacer("go run ./cmd/modhost", "modhost", "dev mods", "dev .").Replace(readme)
}
