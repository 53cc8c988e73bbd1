package tables

import (
	"errors"
	"strings"
	"sync"
	"unsafe"

	"modernc.org/libc"
	sqlite "modernc.org/sqlite/lib"

	"osagent/backend/internal/reader/grid"
)

// database is one in memory, driven through SQLite's own interface. The driver for database/sql
// offers no authorizer and no limits, and cannot interrupt a query once it has given a row.
type database struct {
	thread *libc.TLS
	handle uintptr
	// access, while it is set, collects what a statement does, and only reading is allowed.
	access *access
}

type access struct {
	// columns has a table's name and one of its columns, which is empty for count(*).
	columns   map[[2]string]bool
	functions map[string]bool
}

// databases leads from the handle that the authorizer is given back to its database.
var databases sync.Map

const pointerSize = int(unsafe.Sizeof(uintptr(0)))

func openDatabase() (*database, error) {
	db := &database{thread: libc.NewTLS()}
	name, err := libc.CString(":memory:")
	if err != nil {
		return nil, err
	}
	defer libc.Xfree(db.thread, name)
	out := db.thread.Alloc(pointerSize)
	code := sqlite.Xsqlite3_open_v2(db.thread, name, out, sqlite.SQLITE_OPEN_READWRITE|sqlite.SQLITE_OPEN_MEMORY|sqlite.SQLITE_OPEN_NOMUTEX, 0)
	db.handle = libc.AtomicLoadPUintptr(out)
	db.thread.Free(pointerSize)
	if code != sqlite.SQLITE_OK {
		return nil, errors.New("there is not enough memory for a database")
	}
	databases.Store(db.handle, db)
	callback := struct {
		call func(*libc.TLS, uintptr, int32, uintptr, uintptr, uintptr, uintptr) int32
	}{authorize}
	sqlite.Xsqlite3_set_authorizer(db.thread, db.handle, *(*uintptr)(unsafe.Pointer(&callback)), db.handle)
	sqlite.Xsqlite3_limit(db.thread, db.handle, sqlite.SQLITE_LIMIT_ATTACHED, 0)
	// Otherwise a misspelt "column" is taken as text, and its sum is 0.
	off := libc.NewVaList(int32(0), uintptr(0))
	defer libc.Xfree(db.thread, off)
	sqlite.Xsqlite3_db_config(db.thread, db.handle, sqlite.SQLITE_DBCONFIG_DQS_DML, off)
	return db, nil
}

func (db *database) close() {
	databases.Delete(db.handle)
	sqlite.Xsqlite3_close_v2(db.thread, db.handle)
	db.thread.Close()
}

// interrupt may be called from any goroutine, until close.
func (db *database) interrupt() {
	thread := libc.NewTLS()
	defer thread.Close()
	sqlite.Xsqlite3_interrupt(thread, db.handle)
}

func (db *database) limitLength(bytes int32) {
	sqlite.Xsqlite3_limit(db.thread, db.handle, sqlite.SQLITE_LIMIT_LENGTH, bytes)
}

func authorize(_ *libc.TLS, handle uintptr, action int32, first, second, _, _ uintptr) int32 {
	found, _ := databases.Load(handle)
	switch access := found.(*database).access; {
	case access == nil || action == sqlite.SQLITE_SELECT || action == sqlite.SQLITE_RECURSIVE:
	case action == sqlite.SQLITE_READ:
		access.columns[[2]string{libc.GoString(first), libc.GoString(second)}] = true
	case action == sqlite.SQLITE_FUNCTION && libc.GoString(second) != "load_extension":
		access.functions[strings.ToLower(libc.GoString(second))] = true
	default:
		return sqlite.SQLITE_DENY
	}
	return sqlite.SQLITE_OK
}

var (
	errNotSelect = errors.New("only one SELECT statement can be run; nothing can be changed")
	errFull      = errors.New("the tables take more than 1 GB of memory. Save the part that you need as a file of its own")
)

func (db *database) failure(code int32) error {
	switch code & 0xff {
	case sqlite.SQLITE_OK, sqlite.SQLITE_ROW, sqlite.SQLITE_DONE:
		return nil
	case sqlite.SQLITE_AUTH:
		return errNotSelect
	case sqlite.SQLITE_FULL:
		return errFull
	}
	return errors.New(libc.GoString(sqlite.Xsqlite3_errmsg(db.thread, db.handle)))
}

type statement struct {
	db     *database
	handle uintptr
}

// prepare takes exactly one statement.
func (db *database) prepare(sql string) (statement, error) {
	text, err := libc.CString(sql)
	if err != nil {
		return statement{}, err
	}
	defer libc.Xfree(db.thread, text)
	out := db.thread.Alloc(2 * pointerSize)
	defer db.thread.Free(2 * pointerSize)
	next := func(from uintptr) (statement, error) {
		code := sqlite.Xsqlite3_prepare_v2(db.thread, db.handle, from, -1, out, out+uintptr(pointerSize))
		return statement{db, libc.AtomicLoadPUintptr(out)}, db.failure(code)
	}
	first, err := next(text)
	if err != nil {
		return statement{}, err
	}
	second, err := next(libc.AtomicLoadPUintptr(out + uintptr(pointerSize)))
	if second.close(); err != nil || second.handle != 0 || first.handle == 0 || db.access != nil && sqlite.Xsqlite3_stmt_readonly(db.thread, first.handle) == 0 {
		first.close()
		return statement{}, errNotSelect
	}
	return first, nil
}

func (db *database) execute(statements ...string) error {
	for _, sql := range statements {
		prepared, err := db.prepare(sql)
		if err == nil {
			_, err = prepared.step()
			prepared.close()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (s statement) close() { sqlite.Xsqlite3_finalize(s.db.thread, s.handle) }

func (s statement) step() (hasRow bool, err error) {
	code := sqlite.Xsqlite3_step(s.db.thread, s.handle)
	return code == sqlite.SQLITE_ROW, s.db.failure(code)
}

func (s statement) insert(values []value) error {
	const copyIt = ^uintptr(0) // SQLITE_TRANSIENT
	thread := s.db.thread
	for i, v := range values {
		var code int32
		switch at := int32(i + 1); v.kind {
		case numberType:
			code = sqlite.Xsqlite3_bind_double(thread, s.handle, at, v.number)
		case textType:
			text, err := libc.CString(v.text)
			if err != nil {
				return err
			}
			code = sqlite.Xsqlite3_bind_text(thread, s.handle, at, text, int32(len(v.text)), copyIt)
			libc.Xfree(thread, text)
		default:
			code = sqlite.Xsqlite3_bind_null(thread, s.handle, at)
		}
		if err := s.db.failure(code); err != nil {
			return err
		}
	}
	_, err := s.step()
	sqlite.Xsqlite3_reset(thread, s.handle)
	return err
}

func (s statement) names() (names []string) {
	for i := range sqlite.Xsqlite3_column_count(s.db.thread, s.handle) {
		names = append(names, libc.GoString(sqlite.Xsqlite3_column_name(s.db.thread, s.handle, i)))
	}
	return names
}

func (s statement) isText(column int) bool {
	kind := sqlite.Xsqlite3_column_type(s.db.thread, s.handle, int32(column))
	return kind == sqlite.SQLITE_TEXT || kind == sqlite.SQLITE_BLOB
}

// text returns a value of the current row, or nil for NULL.
func (s statement) text(column int) *string {
	switch thread, at := s.db.thread, int32(column); sqlite.Xsqlite3_column_type(thread, s.handle, at) {
	case sqlite.SQLITE_NULL:
		return nil
	case sqlite.SQLITE_FLOAT:
		return new(grid.Plain(sqlite.Xsqlite3_column_double(thread, s.handle, at)))
	default:
		return new(strings.ToValidUTF8(libc.GoString(sqlite.Xsqlite3_column_text(thread, s.handle, at)), "\uFFFD"))
	}
}
