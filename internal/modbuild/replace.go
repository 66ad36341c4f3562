package modbuild

import (
	"crypto/rand"
	"os"
	"path"
)

// replaceFile puts data at the slash-separated name inside dir in one step, so
// that a host which is loading the mod never reads half a file.
func replaceFile(dir, name string, data []byte) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if err := root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	hidden := path.Join(path.Dir(name), "."+rand.Text()+".wasm")
	defer root.Remove(hidden) //nolint:errcheck // gone once it is renamed
	if err := root.WriteFile(hidden, data, 0o666); err != nil {
		return err
	}
	return root.Rename(hidden, name)
}
