package pack

import (
	"io/fs"
	"os"
	"path"
)

// folder is a directory that no path or symbolic link can leave. Unlike an
// os.Root it keeps nothing open, so a Mod needs no closing.
type folder string

func (f folder) Open(name string) (fs.File, error) { return inRoot(f, name, openIn) }

// Stat does without opening the file, which would block on a named pipe.
func (f folder) Stat(name string) (fs.FileInfo, error) { return inRoot(f, name, (*os.Root).Stat) }

func openIn(root *os.Root, name string) (fs.File, error) { return root.FS().Open(name) }

func inRoot[T any](f folder, name string, use func(*os.Root, string) (T, error)) (result T, err error) {
	root, err := os.OpenRoot(string(f))
	if err != nil {
		return result, err
	}
	defer root.Close()
	return use(root, name)
}

// cursor is a folder for one goroutine that reads many files. It keeps the latest
// file's directory open, where folder would open every directory on the way, each time.
type cursor struct {
	folder folder
	dir    string
	root   *os.Root // nil if dir did not open
}

func (c *cursor) Open(name string) (fs.File, error)     { return atCursor(c, name, openIn) }
func (c *cursor) Stat(name string) (fs.FileInfo, error) { return atCursor(c, name, (*os.Root).Stat) }

func atCursor[T any](c *cursor, name string, use func(*os.Root, string) (T, error)) (T, error) {
	if dir := path.Dir(name); dir != c.dir {
		c.close()
		c.dir = dir
		c.root, _ = inRoot(c.folder, dir, (*os.Root).OpenRoot)
	}
	if c.root != nil {
		if result, err := use(c.root, path.Base(name)); err == nil {
			return result, nil
		}
	}
	// A link may leave its directory and stay in the mod.
	return inRoot(c.folder, name, use)
}

func (c *cursor) close() {
	if c.root != nil {
		c.root.Close()
	}
}
