package save

import (
	"database/sql"
	"errors"

	codes "modernc.org/sqlite/lib"
)

// OpenDurable opens or creates an SQLite file that is no save, for this process alone, and runs a statement
// that makes its tables. Each write is on disk when it returns.
func OpenDurable(file, create string) (*sql.DB, error) {
	db, err := openFile(file, "rwc", "locking_mode(exclusive)", "journal_mode(wal)", synchronous(true))
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	if _, err = db.Exec(`BEGIN EXCLUSIVE; ` + create + `; COMMIT`); err == nil {
		return db, nil
	}
	if hasCode(err, codes.SQLITE_BUSY) {
		err = ErrInUse
	}
	return nil, errors.Join(err, db.Close())
}
