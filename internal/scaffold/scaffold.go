// Package scaffold writes a new mod, which is one of the examples under a name of its own, or the
// shipped game. Each mod gets a copy of its SDK, so that it builds anywhere and without a registry.
package scaffold

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/modhost/modhost/internal/jsonc"
)

// Write makes a mod in dir, which must be missing or empty, and returns its id.
// lang is one of Languages.
func Write(dir, lang string) (id string, err error) {
	t, ok := templates[lang]
	if !ok {
		return "", fmt.Errorf("there is no template for %q; choose one of %s", lang, strings.Join(Languages(), ", "))
	}
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	name := freeName(absolute)
	files, err := t.render(name)
	if err != nil {
		return "", err
	}
	return group + ":" + name, create(dir, files)
}

// create writes files, which are by path, into a missing or empty folder.
func create(dir string, files map[string]string) error {
	dir = filepath.Clean(dir) // as Join does below, or "missing/.." would pass for a new folder
	entries, err := os.ReadDir(dir)
	if len(entries) > 0 {
		return fmt.Errorf("the folder %s is not empty; name a new one", dir)
	}
	if err == nil || errors.Is(err, fs.ErrNotExist) {
		err = writeAllOrNone(dir, files)
	}
	if err != nil {
		return fmt.Errorf("cannot write to %s: %w; name a new folder", dir, jsonc.Cause(err))
	}
	return nil
}

func writeAllOrNone(dir string, files map[string]string) (err error) {
	for file, text := range files {
		file = filepath.Join(dir, filepath.FromSlash(file))
		if err = os.MkdirAll(filepath.Dir(file), 0o777); err == nil {
			err = os.WriteFile(file, []byte(text), 0o666)
		}
		if err != nil {
			for file := range files {
				top, _, _ := strings.Cut(file, "/")
				_ = os.RemoveAll(filepath.Join(dir, top)) // the first error says more
			}
			return err
		}
	}
	return nil
}
