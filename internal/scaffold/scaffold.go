// Package scaffold writes a new mod: one of the examples under a name of its own,
// with a copy of its SDK, so that it builds anywhere and without a registry.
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
	switch entries, err := os.ReadDir(absolute); {
	case len(entries) > 0:
		return "", fmt.Errorf("the folder %s is not empty; name a new one", dir)
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return "", fmt.Errorf("cannot make a mod in %s: %w; name a new folder", dir, jsonc.Cause(err))
	}
	name := freeName(absolute)
	files, err := t.render(name)
	if err != nil {
		return "", err
	}
	for file, text := range files {
		file = filepath.Join(absolute, filepath.FromSlash(file))
		if err := os.MkdirAll(filepath.Dir(file), 0o777); err != nil {
			return "", err
		}
		if err := os.WriteFile(file, []byte(text), 0o666); err != nil {
			return "", err
		}
	}
	return group + ":" + name, nil
}
