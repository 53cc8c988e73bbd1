package tables

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/shirou/gopsutil/v4/process"

	"osagent/backend/internal/reader/markup"
)

type limits struct {
	time time.Duration
	// memory is by how many bytes the process may grow during a query, and result how many it may return.
	memory uint64
	result int
}

var usualLimits = limits{time: 30 * time.Second, memory: 1 << 30, result: 64 << 20}

const (
	maxSQL = 100_000
	// maxValue also bounds the work of one function, which an interrupt cannot cut short.
	maxValue = 256 << 10
)

// Result is a query's answer.
type Result struct {
	Columns []string
	// Rows has nil for NULL, and numbers in plain digits with a decimal point.
	Rows [][]*string
	// More means that there are further rows.
	More  bool
	Notes []string
	// texts marks the columns that have a value which is no number.
	texts []bool
}

// Query runs one SELECT on a copy of the tables in memory, and returns at most so many rows.
func (b *Book) Query(ctx context.Context, sql string, maxRows int) (Result, error) {
	if len(sql) > maxSQL || strings.Contains(sql, "\x00") {
		return Result{}, fmt.Errorf("the SQL must be text of at most %d bytes", maxSQL)
	}
	sql = b.byWholeDays(sql)
	db, err := openDatabase()
	if err != nil {
		return Result{}, err
	}
	defer db.close()
	if err := b.define(db); err != nil {
		return Result{}, err
	}
	used := &access{columns: map[[2]string]bool{}, functions: map[string]bool{}}
	db.access = used
	query, err := db.prepare(sql)
	if errors.Is(err, errNotSelect) {
		return Result{}, err
	} else if err != nil {
		return Result{}, fmt.Errorf("%w. The SQL is SQLite's, with names in double quotes and text in single ones. %s", err, b.signatures())
	}
	defer query.close()
	db.access = nil
	opened, err := db.tablesOpenedBy(sql)
	if err != nil {
		return Result{}, err
	}
	result := Result{Columns: query.names(), Rows: [][]*string{}}
	for _, t := range b.tables {
		if !opened[t.name] {
			continue
		}
		notes, err := t.notesOn(used, sql)
		if err == nil {
			err = t.load(ctx, db)
		}
		if result.Notes = append(result.Notes, notes...); err != nil {
			return Result{}, err
		}
	}
	db.access = used
	db.limitLength(maxValue)
	err = b.limits.enforce(ctx, db, func() error { return result.fill(query, maxRows, b.limits.result) })
	return result, err
}

// tablesOpenedBy reads a query's program, since the authorizer is not told of a join's USING.
func (db *database) tablesOpenedBy(sql string) (map[string]bool, error) {
	const opcode, rootPage = 1, 3
	var program, schema Result
	for text, result := range map[string]*Result{"EXPLAIN " + sql: &program, "SELECT name, rootpage FROM sqlite_schema": &schema} {
		listing, err := db.prepare(text)
		if err != nil {
			return nil, errNotSelect
		}
		result.Columns = listing.names()
		err = result.fill(listing, math.MaxInt, math.MaxInt)
		if listing.close(); err != nil {
			return nil, err
		}
	}
	opened := map[string]bool{}
	for _, table := range schema.Rows {
		opened[*table[0]] = slices.ContainsFunc(program.Rows, func(step []*string) bool { return *step[opcode] == "OpenRead" && *step[rootPage] == *table[1] })
	}
	return opened, nil
}

// define creates the tables empty, so that only those that a query reads need to be filled.
func (b *Book) define(db *database) error {
	const pagesInGB = "262144"
	statements := []string{"PRAGMA temp_store=MEMORY", "PRAGMA journal_mode=OFF", "PRAGMA max_page_count=" + pagesInGB, "BEGIN"}
	for _, t := range b.tables {
		statements = append(statements, t.definition())
	}
	return db.execute(statements...)
}

func (b *Book) signatures() string {
	var all []string
	for _, t := range b.tables {
		all = append(all, t.signature())
	}
	return fmt.Sprintf("%.3000s", strings.Join(all, ". "))
}

var ordersOrComputes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\b(min|max|between|order\s+by)\b|[<>]|[\w")]\s*[-+*/]\s*[\d"(]`)
})

// notesOn returns what to know about the parts of the table that a query reads, or why it must not run.
func (t *table) notesOn(used *access, sql string) (notes []string, err error) {
	if t.doubt != "" {
		return nil, fmt.Errorf("the table %s cannot be queried: %s", quoteName(t.name), t.doubt)
	}
	for _, note := range t.notes {
		notes = append(notes, "Table "+quoteName(t.name)+": "+note)
	}
	for _, c := range t.columns {
		if !used.columns[[2]string{t.name, c.name}] {
			continue
		}
		if c.doubt != "" {
			return nil, fmt.Errorf("the column %s is %w: %s", quoteName(c.name), ErrAmbiguous, c.doubt)
		}
		notes = append(notes, c.notes...)
		if warning := c.sumWarning(t); warning != "" && (used.functions["sum"] || used.functions["avg"] || used.functions["total"]) {
			notes = append(notes, warning)
		} else if warning := c.orderWarning(t); warning != "" && ordersOrComputes().MatchString(sql) {
			notes = append(notes, warning)
		}
		if c.kind == dateType && c.timed && namesDay().MatchString(sql) {
			notes = append(notes, fmt.Sprintf("%s has times. Set directly against a day, it counts by whole days; in any other expression, use date(%[1]s) for that.", quoteName(c.name)))
		}
	}
	return notes, nil
}

// ErrAmbiguous means that a query needs values that have two meanings, and that no option says which.
var ErrAmbiguous = errors.New("ambiguous")

func (r *Result) fill(query statement, maxRows, maxBytes int) error {
	r.texts = make([]bool, len(r.Columns))
	for {
		hasRow, err := query.step()
		if r.More = hasRow && (len(r.Rows) >= maxRows || maxBytes < 0); !hasRow || r.More {
			return err
		}
		row := make([]*string, len(r.Columns))
		for i := range row {
			r.texts[i] = r.texts[i] || query.isText(i)
			if row[i], maxBytes = query.text(i), maxBytes-24; row[i] != nil {
				maxBytes -= len(*row[i])
			}
		}
		r.Rows = append(r.Rows, row)
	}
}

// enforce interrupts work that takes too long or too much. SQLite's own limit on memory would
// hold for the chats' database too, so the process is watched instead.
func (l limits) enforce(ctx context.Context, db *database, work func() error) error {
	ctx, stop := context.WithTimeoutCause(ctx, l.time, fmt.Errorf("the query was stopped after %v. Make it simpler, and give each join a condition", l.time))
	defer stop()
	done, verdict, before := make(chan struct{}), make(chan error), residentBytes()
	go func() {
		var cause error
		ticker := time.NewTicker(10 * time.Millisecond)
		defer ticker.Stop()
		for {
			select {
			case <-done:
				verdict <- cause
				return
			case <-ticker.C:
			}
			if cause == nil && residentBytes() > before+l.memory {
				cause = fmt.Errorf("the query was stopped at %d MB of memory. Make it simpler, and give each join a condition", l.memory>>20)
			}
			if cause = cmp.Or(cause, context.Cause(ctx)); cause != nil {
				db.interrupt()
			}
		}
	}()
	err := work()
	close(done)
	if cause := <-verdict; err != nil {
		return cmp.Or(cause, err)
	}
	return nil
}

// residentBytes is 0 where the system does not tell, which leaves only the limit on time.
func residentBytes() uint64 {
	memory, err := (&process.Process{Pid: int32(os.Getpid())}).MemoryInfo()
	if err != nil {
		return 0
	}
	return memory.RSS
}

// Markdown returns a table of the rows that fit in about so many bytes, and how many those are.
func (r Result) Markdown(maxBytes int) (text string, shown int) {
	var out markup.Text
	out.Header(r.Columns)
	for _, row := range r.Rows {
		cells, length := make([]string, len(row)), 0
		for i, value := range row {
			if cells[i] = "NULL"; value != nil {
				cells[i] = *value
			}
			length += len(cells[i]) + len(" | ")
		}
		if shown > 0 && len(out.String())+length > maxBytes {
			break
		}
		out.Row(cells, len(cells))
		shown++
	}
	return out.String(), shown
}
