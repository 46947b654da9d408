package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"

	"runboard/backend/api"
)

const (
	// Reading every page of a larger database would slow each start, so it is
	// checked only after a query has met damage and left the suspect file.
	alwaysCheckedSize = 4 << 20
	suspectSuffix     = ".suspect"
	// smallestPage is the least that a SQLite database with anything in it can measure.
	smallestPage = 512
)

var errDamaged = errors.New("the database is damaged")

func resultCode(err error) int {
	if fault, ok := errors.AsType[*sqlite.Error](err); ok {
		return fault.Code() & 0xff
	}
	return 0
}

func isLocked(err error) bool { return resultCode(err) == sqlite3.SQLITE_BUSY }

func isDamaged(err error) bool {
	code := resultCode(err)
	return code == sqlite3.SQLITE_CORRUPT || code == sqlite3.SQLITE_NOTADB || errors.Is(err, errDamaged)
}

// explain words a fault of SQLite for the owner, with its remedy. Any other error comes back
// unchanged, and so does one that has been explained already, such as a read's inside a write.
func (s *Store) explain(err error) error {
	if _, explained := errors.AsType[*api.Error](err); explained {
		return err
	}
	switch code := resultCode(err); {
	case code == 0:
		return err
	case isLocked(err):
		return api.Errorf(api.CodeUnavailable, "The database %s is locked by another program. Close that program and try again.", s.path)
	case code == sqlite3.SQLITE_FULL:
		return api.Errorf(api.CodeUnavailable, "The disk that holds %s is full. Free some space and try again.", s.path)
	case isDamaged(err):
		_ = os.WriteFile(s.path+suspectSuffix, nil, 0o600)
		return api.Errorf(api.CodeUnavailable, "The database %s is damaged. Restart Runboard, which will set it aside and start a new one.", s.path)
	default:
		return api.Errorf(api.CodeUnavailable, "The database %s cannot be used: %w.", s.path, err)
	}
}

func checkPages(db *sql.DB, path string, size int64) error {
	if _, err := os.Stat(path + suspectSuffix); err != nil && size > alwaysCheckedSize {
		return nil
	}
	var verdict string
	if err := db.QueryRow("PRAGMA quick_check(1)").Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return errDamaged
	}
	_ = os.Remove(path + suspectSuffix)
	return nil
}

func setAside(path string) (string, error) {
	folder, err := os.MkdirTemp(filepath.Dir(path), "damaged-"+time.Now().Format("2006-01-02-"))
	if err != nil {
		return "", err
	}
	for _, suffix := range []string{"-wal", "-shm", ""} {
		err := os.Rename(path+suffix, filepath.Join(folder, filepath.Base(path)+suffix))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return "", err
		}
	}
	_ = os.Remove(path + suspectSuffix)
	return folder, nil
}
