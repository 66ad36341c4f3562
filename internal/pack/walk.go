package pack

import (
	"io/fs"
	"path"
	"runtime"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/agnivade/levenshtein"

	"github.com/modhost/modhost/internal/jsonc"
	"github.com/modhost/modhost/internal/problem"
)

// files lists the files at any depth under folder whose names end in suffix.
// Folder and suffix match in any letter case, as they do on Windows. Below
// folder it follows no link to another folder, so it cannot go round in circles.
func (m *Mod) files(folder, suffix string, problems *problem.List) []string {
	var names []string
	var walk func(dir string, wanted []string)
	walk = func(dir string, wanted []string) {
		entries, err := fs.ReadDir(m.FS, dir)
		if err != nil {
			problems.Errorf(problem.Place{File: m.Path(dir)}, "cannot read the folder: %v", jsonc.Cause(err))
		}
		for _, entry := range entries {
			switch name := path.Join(dir, entry.Name()); {
			case len(wanted) > 0:
				if strings.EqualFold(entry.Name(), wanted[0]) && m.isFolder(name, problems.Errorf) {
					walk(name, wanted[1:])
				} else if entry.IsDir() && isSlip(entry.Name(), wanted[0]) {
					problems.Warnf(problem.Place{File: m.Path(name)}, "this folder is not read; did you mean %q?", wanted[0])
				}
			case isHidden(entry.Name()):
			case entry.IsDir():
				walk(name, nil)
			case hasSuffixFold(name, suffix):
				names = append(names, name)
			case entry.Type()&fs.ModeSymlink != 0 && m.isFolder(name, problems.Warnf):
				problems.Warnf(problem.Place{File: m.Path(name)}, "links to folders are not followed; put the folder itself here")
			case hasSuffixFold(name, suffix+".txt"):
				problems.Warnf(problem.Place{File: m.Path(name)}, "not loaded, since its name ends in .txt; rename it")
			}
		}
	}
	walk(".", strings.Split(folder, "/"))
	return names
}

// isSlip reports whether a folder's name is one letter from the right one, as with a plural.
func isSlip(name, right string) bool {
	return levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(right)) == 1
}

func (m *Mod) isFolder(name string, report func(problem.Place, string, ...any)) bool {
	info, err := fs.Stat(m.FS, name)
	if err != nil {
		report(problem.Place{File: m.Path(name)}, "cannot open this: %v; a link must be relative, and stay inside the mod's folder", jsonc.Cause(err))
	}
	return err == nil && info.IsDir()
}

// parseAll reads JSON files on every processor. A file that has an error gives nil.
func (m *Mod) parseAll(names []string, problems *problem.List) []*jsonc.Node {
	trees := make([]*jsonc.Node, len(names))
	found := make([]problem.List, min(runtime.GOMAXPROCS(0), len(names)))
	var next atomic.Int64
	var workers sync.WaitGroup
	for w := range found {
		workers.Go(func() {
			fsys := m.FS
			if f, ok := fsys.(folder); ok {
				c := &cursor{folder: f}
				defer c.close()
				fsys = c
			}
			for i := int(next.Add(1)) - 1; i < len(names); i = int(next.Add(1)) - 1 {
				trees[i] = jsonc.ReadFile(fsys, names[i], m.Path(names[i]), &found[w])
			}
		})
	}
	workers.Wait()
	for w := range found {
		problems.Merge(&found[w])
	}
	return trees
}
