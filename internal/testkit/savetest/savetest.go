// Package savetest reaches into a save's SQLite file, for tests.
package savetest

import (
	"database/sql"
	"fmt"
	"net/url"
	"path/filepath"
	"strings"
	"testing"

	_ "modernc.org/sqlite"

	"github.com/modhost/modhost/internal/testkit"
)

func open(t testing.TB, file string) *sql.DB {
	t.Helper()
	db, err := sql.Open("sqlite", "file:"+(&url.URL{Path: filepath.ToSlash(file)}).EscapedPath())
	testkit.Must(t, err)
	return db
}

// Execute runs statements on a file, which it creates if it is missing.
func Execute(t testing.TB, file, statements string) {
	t.Helper()
	db := open(t, file)
	defer db.Close()
	_, err := db.Exec(statements)
	testkit.Must(t, err)
}

// Dump returns statements that make a save again.
func Dump(t testing.TB, file string) string {
	t.Helper()
	db := open(t, file)
	defer db.Close()
	var dump strings.Builder
	for _, query := range []string{
		`SELECT group_concat(sql, ';' || char(10)) FROM sqlite_schema`,
		`SELECT format('INSERT INTO save VALUES (%d, %d, %d)', format, version, digest) FROM save`,
		`SELECT group_concat(format('INSERT INTO value VALUES (%Q, %s, %d, %s)', part, quote(key), checksum, quote(data)), ';' || char(10)) FROM value`,
	} {
		var statements string
		testkit.Must(t, db.QueryRow(query).Scan(&statements))
		fmt.Fprintf(&dump, "%s;\n", statements)
	}
	return dump.String()
}
