package save

import (
	"database/sql"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/sqlite"
	codes "modernc.org/sqlite/lib"
)

// Format is the version of the format that this release writes. It reads that and every earlier one.
const Format = 1

// Digest is the sum of the values' checksums, so that a missing or stale row shows as well as a changed one.
// Version counts the saves, and is 0 until the first.
const tables = `
CREATE TABLE save (format INTEGER NOT NULL, version INTEGER NOT NULL, digest INTEGER NOT NULL);
CREATE TABLE value (part TEXT NOT NULL, key BLOB NOT NULL, checksum INTEGER NOT NULL, data BLOB NOT NULL, UNIQUE (part, key));`

// Why a save is refused.
var (
	ErrDamaged = errors.New("the save is damaged")
	ErrNewer   = errors.New("the save is from a newer release")
	ErrInUse   = errors.New("the save is in use by another process")
)

// Damaged returns an error that wraps [ErrDamaged].
func Damaged(format string, args ...any) error {
	return fmt.Errorf("%w: "+format, append([]any{ErrDamaged}, args...)...)
}

func openFile(path, mode string, pragmas ...string) (*sql.DB, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return nil, err
	}
	// Without fullfsync, macOS leaves a commit in the drive's cache. Other systems ignore it.
	query := url.Values{"mode": {mode}, "_pragma": append([]string{"trusted_schema(off)", "fullfsync(on)"}, pragmas...)}
	address := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"), RawQuery: query.Encode()}
	return sql.Open("sqlite", address.String())
}

func hasCode(err error, among ...int) bool {
	cause, ok := errors.AsType[*sqlite.Error](err)
	return ok && slices.Contains(among, cause.Code()&0xff)
}

// blame tells a file that is damaged from one that cannot be reached.
func blame(err error) error {
	unreachable := hasCode(err, codes.SQLITE_CANTOPEN, codes.SQLITE_PERM, codes.SQLITE_IOERR, codes.SQLITE_BUSY, codes.SQLITE_NOMEM, codes.SQLITE_READONLY, codes.SQLITE_FULL)
	if err == nil || unreachable || errors.Is(err, ErrDamaged) || errors.Is(err, ErrNewer) {
		return err
	}
	return Damaged("%w", err)
}

// querier is a database, or one transaction in it.
type querier interface {
	Query(string, ...any) (*sql.Rows, error)
	QueryRow(string, ...any) *sql.Row
}

// eachRow scans each row of a query into fields, and then calls visit.
func eachRow(q querier, query string, args, fields []any, visit func() error) error {
	rows, err := q.Query(query, args...)
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := rows.Scan(fields...); err != nil {
			return err
		}
		if err := visit(); err != nil {
			return err
		}
	}
	return rows.Err()
}

// Contents is what a save holds.
type Contents struct {
	Format int
	// Version counts the saves of this world. It is 0 for a new one.
	Version int64
	// Parts holds the stored bytes of each part that has values.
	Parts map[string]int64

	digest int64
}

func readHead(q querier) (c Contents, err error) {
	var strangers int
	// A view or a trigger could make a query run for ever.
	err = q.QueryRow(`SELECT count(*) FROM sqlite_schema WHERE type NOT IN ('table', 'index')`).Scan(&strangers)
	if err != nil {
		return c, err
	}
	if strangers > 0 {
		return c, Damaged("it is some other database")
	}
	if err := q.QueryRow(`SELECT format FROM save`).Scan(&c.Format); err != nil {
		return c, err
	}
	if c.Format > Format {
		return c, fmt.Errorf("%w: it has format %d, and this one reads up to %d", ErrNewer, c.Format, Format)
	}
	err = q.QueryRow(`SELECT version, digest FROM save`).Scan(&c.Version, &c.digest)
	return c, err
}

// verify reads the whole save, so that damage is found before a world runs on it, and not when a player comes near it.
func verify(q querier) (Contents, error) {
	c, err := readHead(q)
	if err != nil {
		return c, blame(err)
	}
	var verdict string
	if err := q.QueryRow(`PRAGMA integrity_check(1)`).Scan(&verdict); err != nil {
		return c, blame(err)
	}
	if verdict != "ok" {
		return c, Damaged("%s", strings.Join(strings.Fields(verdict), " "))
	}
	var part string
	var key, data sql.RawBytes
	var sum, digest int64
	c.Parts = map[string]int64{}
	err = eachRow(q, `SELECT part, key, checksum, data FROM value`, nil, []any{&part, &key, &sum, &data}, func() error {
		c.Parts[part] += int64(len(data))
		digest += sum
		return checkValue(part, string(key), sum, data)
	})
	if err == nil && (digest != c.digest || c.Format < 1 || c.Version < 0 || (c.Version == 0) != (len(c.Parts) == 0)) {
		err = Damaged("values are missing from it")
	}
	return c, blame(err)
}
