package transfer

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"sync"

	"github.com/modhost/modhost/internal/save"
)

// Local is the [Backbone] of worlds that share a process. It keeps its values in one SQLite file.
type Local struct {
	db       *sql.DB
	handlers sync.Map
}

// OpenLocal creates the file if it is missing, and keeps other processes out of it.
func OpenLocal(file string) (*Local, error) {
	// Whoever can read a lease can sign tickets. SQLite gives its log the file's mode, and reports any failure.
	if created, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600); err == nil {
		created.Close()
	}
	db, err := save.OpenDurable(file, `CREATE TABLE IF NOT EXISTS record (key TEXT PRIMARY KEY, revision INTEGER NOT NULL, value BLOB NOT NULL)`)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	return &Local{db: db}, nil
}

// Close lets go of the file.
func (l *Local) Close() error { return l.db.Close() }

// Read implements [Backbone]. Statements are never interrupted, which would cost the connection its lock.
func (l *Local) Read(_ context.Context, key string) (value []byte, revision uint64, err error) {
	err = l.db.QueryRow(`SELECT value, revision FROM record WHERE key = ?`, key).Scan(&value, &revision)
	if errors.Is(err, sql.ErrNoRows) {
		err = nil
	}
	return value, revision, err
}

// Swap implements [Backbone].
func (l *Local) Swap(_ context.Context, key string, revision uint64, value []byte) (uint64, error) {
	statement := `UPDATE record SET revision = ?2 + 1, value = ?3 WHERE key = ?1 AND revision = ?2`
	if revision == 0 {
		statement = `INSERT OR IGNORE INTO record VALUES (?1, ?2 + 1, ?3)`
	}
	result, err := l.db.Exec(statement, key, revision, value)
	if err != nil {
		return 0, err
	}
	if changed, _ := result.RowsAffected(); changed == 0 { // SQLite always knows
		return 0, ErrConflict
	}
	return revision + 1, nil
}

// Keys implements [Backbone].
func (l *Local) Keys(_ context.Context, word string) (keys []string, err error) {
	rows, err := l.db.Query(`SELECT key FROM record WHERE key GLOB ?`, word+".*")
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	for rows.Next() {
		var key string
		if err := rows.Scan(&key); err != nil {
			return nil, err
		}
		keys = append(keys, key)
	}
	return keys, rows.Err()
}

// Serve implements [Backbone].
func (l *Local) Serve(address string, handle func([]byte) []byte) (stop func(), err error) {
	l.handlers.Store(address, handle)
	return func() { l.handlers.Delete(address) }, nil
}

// Call implements [Backbone].
func (l *Local) Call(_ context.Context, address string, request []byte) ([]byte, error) {
	handle, served := l.handlers.Load(address)
	if !served {
		return nil, errors.New("nothing answers")
	}
	return handle.(func([]byte) []byte)(request), nil
}
