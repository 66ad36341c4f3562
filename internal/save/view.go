package save

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// View is one version of a save, to be read while a host may be writing later ones.
type View struct {
	Contents
	db *sql.DB
	tx *sql.Tx
}

// Look opens a save's folder or file, such as a backup, and checks all of it. It changes nothing.
func Look(path string) (*View, error) {
	db, err := openToRead(path)
	if err != nil {
		return nil, err
	}
	v := &View{db: db}
	if v.tx, err = db.Begin(); err != nil {
		return nil, errors.Join(blame(err), db.Close())
	}
	if v.Contents, err = verify(v.tx); err != nil {
		return nil, errors.Join(err, v.Close())
	}
	return v, nil
}

// ErrMissing is the error for a path with no save.
var ErrMissing = errors.New("there is no save")

func openToRead(path string) (*sql.DB, error) {
	info, err := os.Stat(path)
	if err == nil && info.IsDir() {
		path = filepath.Join(path, FileName)
		info, err = os.Stat(path)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, ErrMissing
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, fmt.Errorf("%s is not a file", path)
	}
	return openFile(path, "ro", patience)
}

// Reader reads a part.
func (v *View) Reader(part string) Reader { return reader{v.tx, part} }

// Close ends the view, and its readers.
func (v *View) Close() error {
	_ = v.tx.Rollback() // it wrote nothing, and damage may have ended it already
	return v.db.Close()
}

// copyOf copies the save in a folder or file to a file.
func copyOf(from, to string, durable bool) error {
	view, err := Look(from)
	if err != nil {
		return err
	}
	defer view.Close()
	return replaceFile(to, durable, func(path string) error { return vacuumInto(view.db, path) })
}

func vacuumInto(db *sql.DB, path string) error {
	path, err := filepath.Abs(path) // so that it cannot be read as a URI
	if err == nil {
		_, err = db.Exec(`VACUUM INTO ?`, path)
	}
	return err
}

// replaceFile has write fill an empty file, and gives it its name only when it is whole.
// Only its owner can read it, whoever made the folder, as a save holds players' addresses.
func replaceFile(file string, durable bool, write func(path string) error) error {
	partial := filepath.Join(filepath.Dir(file), "."+filepath.Base(file)+".partial")
	discard := func() {
		_ = os.Remove(partial)
		_ = os.Remove(partial + "-journal")
	}
	discard()
	defer discard()
	err := os.WriteFile(partial, nil, 0o600)
	if err == nil {
		err = write(partial)
	}
	if err == nil && durable {
		err = flush(partial, os.O_RDWR)
	}
	switch {
	case err != nil:
		return explainWrite(err)
	case durable:
		return renameForGood(partial, file)
	}
	return os.Rename(partial, file)
}

// renameForGood outlasts a power cut.
func renameForGood(from, to string) error {
	err := os.Rename(from, to)
	if err == nil {
		_ = flush(filepath.Dir(to), os.O_RDONLY) // some systems cannot
	}
	return err
}

func flush(path string, mode int) error {
	f, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
