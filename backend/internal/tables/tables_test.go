package tables

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"osagent/internal/testenv"
)

func bookOf(t testing.TB, name, content string, options Options) (*Book, error) {
	path := filepath.Join(t.TempDir(), name)
	testenv.Write(t, path, content)
	file, err := os.Open(path)
	testenv.Must(t, err)
	defer file.Close()
	return Open(t.Context(), file, name, options)
}

// answer words a result as its rows, then its notes, or as its error.
func answer(t testing.TB, book *Book, sql string) string {
	result, err := book.Query(t.Context(), sql, 100)
	if err != nil {
		return "error: " + err.Error()
	}
	text, _ := result.Markdown(10_000)
	rows := strings.Split(text, "\n")[2:]
	return strings.Join(append(rows, result.Notes...), " ")
}

func TestValuesAreReadAsPeopleWriteThem(t *testing.T) {
	const sum, days = "SELECT sum(v) FROM data", "SELECT group_concat(v) FROM data"
	for _, c := range []struct {
		cells, sql string
		options    Options
		want       string
	}{
		{"0.1|0.2", sum, Options{}, "| 0.3 |"},
		{"1.234,50|2.000|-0,5", sum, Options{}, "| 3234 |"},
		{"1,234.50|2,000|(0.5)|1,00,000", sum, Options{}, "| 103234 |"},
		{"1 234,5|1\u00a0000|1'000|−4|10-|.5|1.5E+02|１２", sum, Options{}, `| 3383 | "v" is written in two ways: ".5" in line 7 and "1 234,5" in line 2.`},
		{"€ 5|-2,50 €", sum, Options{}, `| 2.5 | "v" is in €.`},
		{"7%|12.5 %", sum, Options{}, `| 0.195 | "v" holds percentages as fractions: 5% is 0.05.`},
		{"$5|5 EUR", sum, Options{}, `| 10 | "v" mixes units (["$" "EUR"]), so a total may mean nothing; "v as written" has them.`},
		{"2|4|n/a|6 or so", "SELECT avg(v) FROM data", Options{}, `| 3 | "v" is NULL where a cell is no number (1 in all), such as "6 or so" in line 5; "v as written" has those. "v" is NULL where a cell stands for no value (1 in all), such as "n/a" in line 4.`},
		{"7|2", "SELECT max(v)/min(v) FROM data", Options{}, "| 3.5 |"},
		{"007|12", days, Options{}, "| 007,12 |"},
		{"5 kg|2 kg", sum, Options{}, `| 7 | "v" is text, such as "5 kg" in line 2. Arithmetic on it takes only the leading digits of each cell, or 0.`},
		{"1.234|5", sum, Options{}, `error: the column "v" is ambiguous: "1.234" in line 2 may be 1.234 or 1234. Set the option decimal to "point" for the first or "comma" for the second`},
		{"1.234|5", "SELECT count(*) FROM data", Options{}, "| 2 |"},
		{"1.234|5", sum, Options{Decimal: ","}, `| 1239 | "v" is read with a decimal comma, as was asked.`},
		{"1.234|5.5", sum, Options{Decimal: "comma"}, `error: the column "v" is ambiguous: "5.5" in line 3 is not written with a decimal comma. Leave out the option decimal`},
		{"1,234|1.5|2,5", sum, Options{}, `error: the column "v" is ambiguous: "1,234" in line 2 may be 1234 or 1.234. Set the option decimal to "point" for the first or "comma" for the second`},
		{"01/02/2024|13/02/2024", days, Options{}, "| 2024-02-01,2024-02-13 |"},
		{"1/2/2024 12:05 AM|2/13/2024 1:30:09 pm", days, Options{}, "| 2024-01-02 00:05:00,2024-02-13 13:30:09 |"},
		{"Feb 3rd, 2024|4. März 2024|5 juil. 2024|2024/6/7|2024年8月9日", days, Options{}, "| 2024-02-03,2024-03-04,2024-07-05,2024-06-07,2024-08-09 |"},
		{"01/02/2024|03/03/2024", days, Options{}, `error: the column "v" is ambiguous: "01/02/2024" in line 2 may be 2024-02-01 or 2024-01-02. Set the option dates to "dmy" for the first or "mdy" for the second`},
		{"01/02/2024", days, Options{Dates: "mdy"}, `| 2024-01-02 | "v" is read with the month first, as was asked.`},
		{"31-Jan-99", days, Options{}, `| 1999-01-31 | "v" has years of two digits, such as "31-Jan-99" in line 2, which are read as the last number and as 1969 to 2068.`},
		{"2024-01-31T23:00:00+02:00", days, Options{}, `| 2024-01-31 23:00:00 | "v" has the times as written, without their zones; "v as written" has those.`},
	} {
		book, err := bookOf(t, "a.csv", "k;v\nx;"+strings.ReplaceAll(c.cells, "|", "\nx;"), c.options)
		testenv.Must(t, err)
		if got := answer(t, book, c.sql); got != c.want {
			t.Errorf("%s:\n got %s\nwant %s", c.cells, got, c.want)
		}
	}
}

func TestWhatIsLeftOutOrTakenOverIsSaid(t *testing.T) {
	for text, want := range map[string]string{
		"Shop\nk,v\na,1\nb,2\nTotal,3":                     `| 3 | Table "data": Left out as totals of other rows: line 5. Table "data": Left out as titles or remarks: line 1.`,
		"k,v\na,1\nb,2\nA total,3\nc,4\nSumme,4\nGesamt,7": `| 7 | Table "data": Left out as totals of other rows: lines 4, 6-7.`,
		"k,v\na,1\nb,2\nc,4\n,7":                           `| 7 | Table "data": Left out as totals of other rows: line 5.`,
		"k,v\nShell,1\nTotal,5\nEni,2":                     `| 8 | Table "data": Counted as data, but may be totals: line 3.`,
		"k;v\n1,5;1.200\n2;3":                              `| 1203 | "v" is read with a decimal comma, like the other columns; "1.200" in line 2 alone would not tell.`,
		"k,v\na,1\nb, c,2\nd,3":                            `error: the table "data" cannot be queried: line 3 has more cells than the header in line 1`,
		"k,w\na,1":                                         `error: no such column: "v"`,
	} {
		book, err := bookOf(t, "a.csv", text, Options{})
		testenv.Must(t, err)
		if got := answer(t, book, `SELECT sum("v") FROM data`); got != want && (!strings.HasPrefix(got, want) || want[0] == '|') {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestAWorkbookFromLibreOffice(t *testing.T) {
	book, err := bookOf(t, "sales.xlsx", testenv.Read(t, "../reader/testdata/sales.xlsx"), Options{})
	testenv.Must(t, err)
	for sql, want := range map[string]string{
		"SELECT sum(amount), max(price), min(postcode) FROM sales WHERE region = 'north' AND day < '2024-06'": "| 1234.8 | 12.345 | 01067 | Table \"Sales\": Left out as totals of other rows: row 7.",
		`SELECT count(*) FROM Sales JOIN "Work log" ON day = date(start);`:                                    "| 1 |",
		`SELECT count(*) FROM (SELECT 1 AS done) JOIN "Work log" USING (done)`:                                "| 1 |",
		"SELECT * FROM data": `error: no such table: data. The SQL is SQLite's, with names in double quotes and text in single ones. Table "Sales", rows: 3, columns: "Region" text, "Day" date`,
	} {
		if got := answer(t, book, sql); !strings.HasPrefix(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", sql, got, want)
		}
	}
}

func TestOnlyReadingIsAllowed(t *testing.T) {
	book, err := bookOf(t, "a.csv", "k,v\na,1\n", Options{})
	testenv.Must(t, err)
	target := filepath.Join(t.TempDir(), "made.db")
	for _, sql := range []string{
		"DELETE FROM data", "WITH x AS (SELECT 1) UPDATE data SET v = 2", "CREATE TEMP TABLE t (a)", "SELECT 1; DROP TABLE data", "COMMIT", "-- nothing",
		"ATTACH '" + target + "' AS other", "VACUUM INTO '" + target + "'", "PRAGMA hard_heap_limit=1", "SELECT 1; PRAGMA hard_heap_limit=1",
		"SELECT * FROM pragma_database_list", "SELECT load_extension('" + target + "')",
	} {
		if got := answer(t, book, sql); !strings.HasPrefix(got, "error: only one SELECT") && !strings.Contains(got, "not authorized") {
			t.Errorf("%s: %s", sql, got)
		}
	}
	if got := answer(t, book, "SELECT v FROM data; -- still there"); got != "| 1 |" || testenv.Exists(target) {
		t.Errorf("afterwards: %s", got)
	}
}

func TestAQueryIsBounded(t *testing.T) {
	const endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) "
	book, err := bookOf(t, "a.csv", "k,v\na,1\n", Options{})
	testenv.Must(t, err)
	if result, err := book.Query(t.Context(), endless+"SELECT i FROM n", 3); err != nil || len(result.Rows) != 3 || !result.More {
		t.Errorf("got %v, %v", result, err)
	}
	stopped, stop := context.WithCancel(t.Context())
	time.AfterFunc(20*time.Millisecond, stop)
	if _, err := book.Query(stopped, endless+"SELECT i FROM n WHERE i = 1", 3); err != context.Canceled { //nolint:errorlint // it must not be dressed up
		t.Errorf("after a stop: %v", err)
	}
	for _, c := range []struct {
		limits    limits
		sql, want string
	}{
		{limits{50 * time.Millisecond, 1 << 30, 100}, endless + "SELECT count(*) FROM n", "stopped after 50ms"},
		{limits{time.Minute, 20 << 20, 100}, endless + "SELECT zeroblob(100000) || i AS b FROM n ORDER BY b", "stopped at 20 MB"},
		{usualLimits, "SELECT zeroblob(1000000000)", "too big"},
	} {
		if book.limits = c.limits; !strings.Contains(answer(t, book, c.sql), c.want) {
			t.Errorf("%s was not %s", c.sql, c.want)
		}
	}
}

func FuzzAnyCSVCanBeDescribedAndCounted(f *testing.F) {
	f.Add("a;a;\"a as written\";\n1,5;x;01.02.2024 3:04 pm;(5 €)\nn/a;2;Feb 3, 24;1e+5\nTotal;;;\n")
	f.Fuzz(func(t *testing.T, text string) {
		book, err := bookOf(t, "a.csv", text, Options{})
		if err != nil {
			return
		}
		if want := fmt.Sprintf("| %d |", book.tables[0].rows); book.Describe(3) == "" || book.tables[0].doubt == "" && !strings.HasPrefix(answer(t, book, "SELECT count(*) FROM data"), want) {
			t.Errorf("want %s, got %s", want, answer(t, book, "SELECT count(*) FROM data"))
		}
	})
}

func BenchmarkTotalOf100000Rows(b *testing.B) {
	var text strings.Builder
	text.WriteString("Day;Shop;Units;Amount\n")
	for i := range 100_000 {
		fmt.Fprintf(&text, "%02d.%02d.2024;Shop %d;%d;1.%03d,50\n", i%28+1, i%12+1, i%50, i, i%1000)
	}
	for b.Loop() {
		book, err := bookOf(b, "a.csv", text.String(), Options{})
		testenv.Must(b, err)
		_, err = book.Query(b.Context(), "SELECT shop, sum(amount) FROM data GROUP BY shop", 100)
		testenv.Must(b, err)
	}
}
