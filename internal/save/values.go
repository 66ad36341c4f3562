package save

import (
	"database/sql"
	"errors"
	"fmt"
	"strings"

	"github.com/zeebo/xxh3"
)

// checksum covers where a value is stored, too.
func checksum(part, key string, data []byte) int64 {
	return int64(xxh3.HashSeed(data, xxh3.HashStringSeed(key, xxh3.HashString(part))))
}

func checkValue(part, key string, sum int64, data []byte) error {
	if checksum(part, key, data) != sum {
		return Damaged("the value %q of the part %q has the wrong checksum", key, part)
	}
	return nil
}

type reader struct {
	from querier
	part string
}

func (r reader) Get(key string) ([]byte, error) {
	var sum int64
	var data []byte
	err := r.from.QueryRow(`SELECT checksum, data FROM value WHERE part = ? AND key = ?`, r.part, []byte(key)).Scan(&sum, &data)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if err := checkValue(r.part, key, sum, data); err != nil {
		return nil, err
	}
	return decompress(data)
}

var errEnough = errors.New("enough rows")

func (r reader) Keys(prefix string) (keys []string, err error) {
	var key string
	err = eachRow(r.from, `SELECT key FROM value WHERE part = ? AND key >= ? ORDER BY key`, []any{r.part, []byte(prefix)}, []any{&key}, func() error {
		if !strings.HasPrefix(key, prefix) {
			return errEnough
		}
		keys = append(keys, key)
		return nil
	})
	if errors.Is(err, errEnough) {
		err = nil
	}
	return keys, err
}

// transaction is a save that is being written.
type transaction struct {
	*sql.Tx
	insert, remove *sql.Stmt
	part           string
	digest         int64
	compressed     []byte
}

func (t *transaction) Put(key string, value []byte) error {
	if len(value) > maxValueBytes {
		return fmt.Errorf("the value %q has %d bytes, and the limit is %d", key, len(value), maxValueBytes)
	}
	if err := t.Delete(key); err != nil {
		return err
	}
	t.compressed = codec().Compress(t.compressed, value)
	sum := checksum(t.part, key, t.compressed)
	t.digest += sum
	_, err := t.insert.Exec(t.part, []byte(key), sum, t.compressed)
	return err
}

func (t *transaction) Delete(key string) error {
	var sum int64
	err := t.remove.QueryRow(t.part, []byte(key)).Scan(&sum)
	if t.digest -= sum; errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	return err
}

func (t *transaction) clear() error {
	var sum int64
	return eachRow(t, `DELETE FROM value WHERE part = ? RETURNING checksum`, []any{t.part}, []any{&sum}, func() error {
		t.digest -= sum
		return nil
	})
}

// Write is what one part adds to a save.
type Write struct {
	Part        string
	Incremental bool
	// Values may be nil.
	Values func(Writer) error
}

var errOvertaken = errors.New("another process has changed the save, and its work is not replaced")

// commit makes the next version of a save, unless it is no longer the one that this process last saw.
func commit(db *sql.DB, last Contents, writes []Write) (next Contents, err error) {
	t := &transaction{digest: last.digest}
	if t.Tx, err = db.Begin(); err != nil {
		return last, err
	}
	defer func() { _ = t.Rollback() }() // which does nothing after a commit
	err = t.QueryRow(`UPDATE save SET format = ?, version = version + 1 WHERE version = ? AND digest = ? RETURNING format, version`,
		Format, last.Version, last.digest).Scan(&next.Format, &next.Version)
	if errors.Is(err, sql.ErrNoRows) {
		return last, errOvertaken
	}
	if err == nil {
		err = t.write(writes)
	}
	if err != nil {
		return last, err
	}
	next.digest = t.digest
	return next, nil
}

func (t *transaction) write(writes []Write) (err error) {
	if t.insert, err = t.Prepare(`INSERT INTO value VALUES (?, ?, ?, ?)`); err != nil {
		return err
	}
	if t.remove, err = t.Prepare(`DELETE FROM value WHERE part = ? AND key = ? RETURNING checksum`); err != nil {
		return err
	}
	for _, w := range writes {
		if t.part = w.Part; !w.Incremental {
			err = t.clear()
		}
		if err == nil && w.Values != nil {
			err = w.Values(t)
		}
		if err != nil {
			return err
		}
	}
	if _, err := t.Exec(`UPDATE save SET digest = ?`, t.digest); err != nil {
		return err
	}
	return t.Commit()
}
