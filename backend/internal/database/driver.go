package database

import (
	"context"
	"database/sql"
	"database/sql/driver"

	"github.com/gofrs/flock"
)

// The types here stand between database/sql and SQLite's driver. They pass every error
// through File.explain, so that no package that runs a query has to.

type connector struct {
	file  File
	name  string
	inUse *flock.Flock
}

// Close is called as the database is closed.
func (c *connector) Close() error { return c.inUse.Close() }

func (c *connector) Driver() driver.Driver {
	pool, _ := sql.Open("sqlite", "") // it is registered, and this connects to nothing
	defer func() { _ = pool.Close() }()
	return pool.Driver()
}

func (c *connector) Connect(context.Context) (driver.Conn, error) {
	opened, err := c.Driver().Open(c.name)
	if err != nil {
		return nil, c.file.explain(err)
	}
	return connection{opened.(sqliteConnection), &c.file}, nil
}

type sqliteConnection interface {
	driver.Conn
	driver.ConnBeginTx
	driver.ConnPrepareContext
	driver.ExecerContext
	driver.QueryerContext
}

type connection struct {
	sqliteConnection
	file *File
}

func (c connection) BeginTx(ctx context.Context, options driver.TxOptions) (driver.Tx, error) {
	tx, err := c.sqliteConnection.BeginTx(ctx, options)
	if err != nil {
		return nil, c.file.explain(err)
	}
	return transaction{tx, c.file}, nil
}

func (c connection) PrepareContext(ctx context.Context, query string) (driver.Stmt, error) {
	prepared, err := c.sqliteConnection.PrepareContext(ctx, query)
	if err != nil {
		return nil, c.file.explain(err)
	}
	return statement{prepared.(sqliteStatement), c.file}, nil
}

func (c connection) ExecContext(ctx context.Context, query string, values []driver.NamedValue) (driver.Result, error) {
	result, err := c.sqliteConnection.ExecContext(ctx, query, values)
	return result, c.file.explain(err)
}

func (c connection) QueryContext(ctx context.Context, query string, values []driver.NamedValue) (driver.Rows, error) {
	return c.file.rows(c.sqliteConnection.QueryContext(ctx, query, values))
}

type transaction struct {
	driver.Tx
	file *File
}

func (t transaction) Commit() error { return t.file.explain(t.Tx.Commit()) }

type sqliteStatement interface {
	driver.Stmt
	driver.StmtExecContext
	driver.StmtQueryContext
}

type statement struct {
	sqliteStatement
	file *File
}

func (s statement) ExecContext(ctx context.Context, values []driver.NamedValue) (driver.Result, error) {
	result, err := s.sqliteStatement.ExecContext(ctx, values)
	return result, s.file.explain(err)
}

func (s statement) QueryContext(ctx context.Context, values []driver.NamedValue) (driver.Rows, error) {
	return s.file.rows(s.sqliteStatement.QueryContext(ctx, values))
}

type sqliteRows interface {
	driver.RowsColumnTypeScanType
	driver.RowsColumnTypeDatabaseTypeName
}

type rows struct {
	sqliteRows
	file *File
}

func (f *File) rows(found driver.Rows, err error) (driver.Rows, error) {
	if err != nil {
		return nil, f.explain(err)
	}
	return rows{found.(sqliteRows), f}, nil
}

func (r rows) Next(values []driver.Value) error { return r.file.explain(r.sqliteRows.Next(values)) }
