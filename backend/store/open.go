package store

import (
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"runboard/backend/api"
)

//go:embed migrations/*.sql
var migrations embed.FS

// Open creates or migrates the database at path. One from a newer version is
// refused untouched; a damaged one is moved aside whole (see SetAside).
func Open(path string) (*Store, error) {
	s := &Store{path: path}
	version, err := inspect(path)
	if isDamaged(err) {
		version = 0
		s.SetAside, err = setAside(path)
	}
	if err != nil {
		return nil, fmt.Errorf("open %s: %w", path, err)
	}
	steps, _ := fs.Glob(migrations, "migrations/*.sql")
	if newest := stepNumber(steps[len(steps)-1]); version > newest {
		return nil, api.Errorf(api.CodeRefused,
			"%s was written by a newer version of Runboard (format %d; this version reads up to %d). It is untouched. Update Runboard to open it.",
			path, version, newest)
	}

	if s.writer, err = sql.Open("sqlite", dataSource(path, "_pragma=synchronous(NORMAL)&_pragma=journal_size_limit(8388608)")); err != nil {
		return nil, err
	}
	conn, err := s.writer.Conn(context.Background())
	if err != nil {
		return nil, errors.Join(s.explain(err), s.writer.Close())
	}
	s.tx = Tx{conn: conn, statements: map[string]*sql.Stmt{}}
	s.readers, _ = sql.Open("sqlite", dataSource(path, "_pragma=query_only(1)"))
	s.readers.SetMaxOpenConns(4)
	if err := s.migrate(version, steps); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

func dataSource(path, options string) string {
	file := url.URL{Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return "file://" + file.EscapedPath() + "?_pragma=busy_timeout(2000)&" + options
}

// inspect reads the format version without writing, and looks for damage.
func inspect(path string) (version int, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return 0, nil
	} else if err != nil {
		return 0, err
	}
	// SQLite would take a file that was cut to nothing for a new database.
	if info.Size() < smallestPage {
		return 0, errDamaged
	}
	db, err := sql.Open("sqlite", dataSource(path, "mode=ro"))
	if err != nil {
		return 0, err
	}
	defer db.Close()
	if err := db.QueryRow("SELECT user_version FROM pragma_user_version, (SELECT count(*) FROM sqlite_schema)").Scan(&version); err != nil {
		return 0, err
	}
	return version, checkPages(db, path, info.Size())
}

func (s *Store) migrate(version int, steps []string) error {
	if version == 0 {
		if err := s.Maintain("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL"); err != nil {
			return err
		}
	}
	if version == stepNumber(steps[len(steps)-1]) {
		return nil
	}
	return s.Decide(func(tx *Tx) error {
		for _, step := range steps {
			if stepNumber(step) <= version {
				continue
			}
			script, _ := migrations.ReadFile(step)
			statements := fmt.Sprintf("%s;\nPRAGMA user_version = %d", script, stepNumber(step))
			if _, err := tx.conn.ExecContext(context.Background(), statements); err != nil {
				return fmt.Errorf("apply %s: %w", step, err)
			}
		}
		return nil
	})
}

func stepNumber(step string) int {
	number, _ := strconv.Atoi(filepath.Base(step)[:4])
	return number
}
