package snapshots

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/klauspost/compress/s2"
)

const (
	// chunkSize is the most that one object holds of a file. A larger file is an object that lists its chunks' sums.
	chunkSize = 1 << 20
	// A batch is committed at either of these sizes, so that a large tree does not keep other trees waiting.
	batchBytes   = 4 << 20
	batchObjects = 1000
)

// writer copies content into the store. Copies are used rather than hard links, because a run
// can overwrite any file that it can reach, and a link would change with it.
type writer struct {
	store   *Store
	pending map[sum][]byte
	size    int
	// err is the first failure of the store. Once it is set, nothing more is written.
	err error
}

func (s *Store) newWriter() *writer { return &writer{store: s, pending: map[sum][]byte{}} }

// put takes ownership of data.
func (w *writer) put(data []byte) sum {
	name := sum(sha256.Sum256(data))
	w.pending[name] = data
	w.size += len(data)
	if w.size >= batchBytes || len(w.pending) >= batchObjects {
		_ = w.flush() // The last flush reports the error.
	}
	return name
}

// putFile stores at most size bytes, so that a growing file cannot hold it up. Its error is the reader's.
func (w *writer) putFile(from io.Reader, size int64) (name sum, stored int64, err error) {
	var chunks []byte
	for {
		chunk := make([]byte, min(size-stored, chunkSize))
		read, err := io.ReadFull(from, chunk)
		if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
			return sum{}, 0, err
		}
		if read > 0 || stored == 0 {
			name = w.put(chunk[:read])
			chunks = append(chunks, name[:]...)
		}
		stored += int64(read)
		if stored == size || read < len(chunk) || w.err != nil {
			break
		}
	}
	if stored > chunkSize {
		name = w.put(chunks)
	}
	return name, stored, nil
}

// flush commits what is pending, and reports any failure since the writer was made.
func (w *writer) flush() error {
	if w.err == nil && len(w.pending) > 0 {
		err := w.commit()
		if err != nil {
			w.err = fmt.Errorf("saving a snapshot: %w", err)
		}
	}
	clear(w.pending)
	w.size = 0
	return w.err
}

func (w *writer) commit() error {
	tx, err := w.store.db.Begin()
	if err != nil {
		return err
	}
	defer tx.Rollback() //nolint:errcheck // After a commit there is nothing to roll back.
	has, insert := tx.Stmt(w.store.hasObject), tx.Stmt(w.store.addObject)
	for name, data := range w.pending {
		var found bool
		if err := has.QueryRow(name[:]).Scan(&found); err != nil {
			return err
		}
		if found {
			continue
		}
		packed := s2.Encode(nil, data)
		if _, err := insert.Exec(name[:], packed); err != nil {
			return err
		}
		w.store.size.Add(int64(len(packed)) + rowOverhead)
	}
	return tx.Commit()
}

// reader reads objects. It remembers its first failure and gives empty results from then on,
// so a caller must look at err before it acts on what it has read.
type reader struct {
	store *Store
	err   error
}

func (r *reader) object(name sum) []byte {
	if r.err != nil {
		return nil
	}
	var packed, data []byte
	err := r.store.getObject.QueryRow(name[:]).Scan(&packed)
	if err == nil {
		data, err = s2.Decode(nil, packed)
	}
	if errors.Is(err, sql.ErrNoRows) || err == nil && sha256.Sum256(data) != name {
		err = errors.New("a part of it is missing or damaged")
	}
	if err != nil {
		r.err = fmt.Errorf("reading a snapshot: %w", err)
		return nil
	}
	return data
}

// list gives the entries of a folder, and nothing for any other entry.
func (r *reader) list(e entry) listing {
	if e.Kind != folder && e.Kind != repository && e.Kind != objects {
		return nil
	}
	return decodeListing(r.object(e.Sum))
}

// find follows a path down from a folder.
func (r *reader) find(e entry, path string) entry {
	for name := range strings.SplitSeq(path, "/") {
		e = r.list(e).get(name)
	}
	return e
}

// chunks names the objects that hold a file's content, in order.
func (r *reader) chunks(e entry) []sum {
	if e.Size <= chunkSize {
		return []sum{e.Sum}
	}
	var names []sum
	for name := range slices.Chunk(r.object(e.Sum), sha256.Size) {
		names = append(names, sum(name))
	}
	return names
}

func (r *reader) copy(to io.Writer, e entry) error {
	for _, name := range r.chunks(e) {
		_, err := to.Write(r.object(name))
		if err != nil || r.err != nil {
			return cmp.Or(r.err, err)
		}
	}
	return r.err
}

// content gives a file's bytes. It gives nothing for another kind of entry, or a file larger than limit.
func (r *reader) content(e entry, limit int64) []byte {
	if e.Kind != file || e.Size > limit {
		return nil
	}
	var data bytes.Buffer
	_ = r.copy(&data, e) // A buffer cannot fail, and the reader keeps its own error.
	return data.Bytes()
}
