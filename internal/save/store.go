package save

import (
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	codes "modernc.org/sqlite/lib"
)

// What a save's folder holds.
const (
	FileName    = "world.db"
	lockName    = "lock"
	backupsName = "backups"
)

const patience = "busy_timeout(10000)"

// Store is a save that one process may write. Its readers are safe for concurrent use, and the rest is not.
type Store struct {
	// Contents are as of the last commit, but Parts as they were at first.
	Contents
	dir string
	// opened is the file that the connections hold, whatever becomes of its name.
	opened os.FileInfo
	// db has one connection that writes, and in write-ahead mode that does not hold up those of readers.
	db, readers *sql.DB
	unlock      func() error
	scratch     bool
}

// Open opens the save in a folder, and creates either if it is missing. It writes nothing to a save that it refuses.
func Open(dir string) (*Store, error) {
	s := &Store{dir: dir}
	if err := s.open(); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// OpenCopy opens a copy of a save's folder or file, which lasts until it is closed. A host may be running on the original.
func OpenCopy(path string) (*Store, error) {
	dir, err := os.MkdirTemp("", "modhost-world-")
	if err != nil {
		return nil, err
	}
	s := &Store{dir: dir, scratch: true}
	if err = copyOf(path, s.path(), false); err == nil {
		err = s.open()
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func (s *Store) path() string { return filepath.Join(s.dir, FileName) }

func (s *Store) open() (err error) {
	if s.unlock, err = lock(s.dir); err != nil {
		return err
	}
	if _, err := os.Lstat(s.path()); errors.Is(err, fs.ErrNotExist) {
		if err := s.create(); err != nil {
			return err
		}
	}
	view, err := Look(s.path())
	if err != nil {
		return err
	}
	s.Contents = view.Contents
	if err := view.Close(); err != nil {
		return err
	}
	if s.opened, err = os.Stat(s.path()); err != nil {
		return err
	}
	if s.db, err = openFile(s.path(), "rw", patience, "journal_mode(wal)", synchronous(!s.scratch), "journal_size_limit(0)"); err != nil {
		return err
	}
	s.db.SetMaxOpenConns(1)
	if s.readers, err = openFile(s.path(), "rw", patience, "query_only(on)"); err != nil {
		return err
	}
	return s.db.Ping()
}

func synchronous(durable bool) string {
	if durable {
		return "synchronous(full)"
	}
	return "synchronous(off)"
}

// create does not start afresh where there has been a world, whose backups the new one's would push out.
func (s *Store) create() error {
	backups, _ := Backups(s.dir)
	if _, err := os.Lstat(s.path() + "-wal"); err == nil || len(backups) > 0 {
		return Damaged("%s is missing", FileName)
	}
	return replaceFile(s.path(), true, createFile)
}

func createFile(path string) error {
	db, err := openFile(path, "rwc", synchronous(false))
	if err != nil {
		return err
	}
	_, err = db.Exec(tables + fmt.Sprintf(`INSERT INTO save VALUES (%d, 0, 0)`, Format))
	return errors.Join(err, db.Close())
}

// lock makes the folder if it is missing, for its owner alone, as a save holds players' addresses.
// It borrows SQLite's own locks, which work on every system and end with the process.
func lock(dir string) (unlock func() error, err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, fmt.Errorf("a save needs a folder: %w", err)
	}
	db, err := openFile(filepath.Join(dir, lockName), "rwc", "journal_mode(off)", "locking_mode(exclusive)", synchronous(false))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if _, err = db.Exec(`BEGIN EXCLUSIVE`); err == nil {
		return db.Close, nil
	}
	if hasCode(err, codes.SQLITE_BUSY) {
		err = ErrInUse
	}
	return nil, errors.Join(err, db.Close())
}

// Reader reads a part as it was last committed.
func (s *Store) Reader(part string) Reader { return reader{s.readers, part} }

// Commit writes the next version of the save: all of it, or after an error, none.
func (s *Store) Commit(writes []Write) error {
	// SQLite would go on writing to a file that nobody can open again.
	if !s.isAt(s.path()) {
		return fmt.Errorf("%s has been moved, deleted or replaced; put it back", FileName)
	}
	next, err := commit(s.db, s.Contents, writes)
	if err != nil {
		return explainWrite(err)
	}
	s.Format, s.Version, s.digest = next.Format, next.Version, next.digest
	// The save is safe in the log already. This moves it to the file, so that between saves that is the whole world.
	_, _ = s.db.Exec(`PRAGMA wal_checkpoint(passive)`)
	return nil
}

// Bytes is the size of the database, or 0 if that cannot be told. Its log holds at most the last commit besides.
func (s *Store) Bytes() (bytes int64) {
	_ = s.db.QueryRow(`SELECT page_count * page_size FROM pragma_page_count, pragma_page_size`).Scan(&bytes)
	return bytes
}

func (s *Store) isAt(path string) bool {
	info, err := os.Stat(path)
	return err == nil && os.SameFile(info, s.opened)
}

func explainWrite(err error) error {
	if hasCode(err, codes.SQLITE_FULL, codes.SQLITE_IOERR) {
		return fmt.Errorf("the disk is full or failing: %w", err)
	}
	return err
}

// WriteCopy writes a save that stands alone in one file: base, which may be nil, with the writes applied. Base is not changed.
func WriteCopy(file string, base *Store, writes []Write) error {
	if base != nil && base.isAt(file) {
		return fmt.Errorf("%s is the save itself; name another file for the copy", file)
	}
	// A power cut must not leave half of a new copy in place of an old one.
	_, missing := os.Lstat(file)
	return replaceFile(file, missing == nil, func(path string) error {
		var last Contents
		var err error
		if base == nil {
			err = createFile(path)
		} else {
			last, err = base.Contents, vacuumInto(base.db, path)
		}
		if err != nil {
			return err
		}
		db, err := openFile(path, "rw", "journal_mode(memory)", synchronous(false))
		if err != nil {
			return err
		}
		_, err = commit(db, last, writes)
		return errors.Join(err, db.Close())
	})
}

// Close lets another process open the save.
func (s *Store) Close() (err error) {
	for _, db := range []*sql.DB{s.readers, s.db} {
		if db != nil {
			err = errors.Join(err, db.Close())
		}
	}
	if s.unlock != nil {
		err = errors.Join(err, s.unlock())
	}
	if s.scratch {
		err = errors.Join(err, os.RemoveAll(s.dir))
	}
	return err
}
