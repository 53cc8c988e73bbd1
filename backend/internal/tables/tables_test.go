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
		{"$5|5 EUR", sum, Options{}, `| 10 | "v" mixes units (["$" "EUR"]), so a total or a comparison may mean nothing; "v as written" has them.`},
		{"2|4|n/a|6 or so", "SELECT avg(v) FROM data", Options{}, `| 3 | "v" is NULL where a cell is no number (1 in all), such as "6 or so" in line 5; "v as written" has those. "v" is NULL where a cell stands for no value (1 in all), such as "n/a" in line 4.`},
		{"7|2", "SELECT max(v)/min(v) FROM data", Options{}, "| 3.5 |"},
		{"007|12", days, Options{}, "| 007,12 |"},
		{"900 g|1200 g|85g", "SELECT max(v) FROM data", Options{}, `| 1200 | "v" is in g.`},
		{"900 bags|1200 bags", "SELECT max(v) FROM data", Options{}, `| 900 bags | "v" is text, such as "900 bags" in line 2, so it sorts and compares by letter: '900' is above '1200'. CAST("v" AS REAL) takes its leading number.`},
		{"1.1|1.10", `SELECT count(DISTINCT v), count(DISTINCT "v as written") FROM data`, Options{}, `| 1 | 2 | "v" takes "1.1" in line 2 and "1.10" in line 3 as one number; if they are names, use "v as written".`},
		{"5 bags|2 bags", sum, Options{}, `| 7 | "v" is text, such as "5 bags" in line 2. Arithmetic on it takes only the leading digits of each cell, or 0.`},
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
		"k,w,v\na,none yet,absent\nb,1,2\nc,1,3":           `| 5 | Table "data": Counted as data, but has words where others have values: line 2. If it is the header, set the option header to that. "v" is NULL where a cell is no number (1 in all), such as "absent" in line 2; "v as written" has those.`,
		"k,w\na,1":                                         `error: no such column: "v"`,
	} {
		book, err := bookOf(t, "a.csv", text, Options{})
		testenv.Must(t, err)
		if got := answer(t, book, `SELECT sum("v") FROM data`); got != want && (!strings.HasPrefix(got, want) || want[0] == '|') {
			t.Errorf("%q:\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestTotalsAreLeftOutAndDataIsNot(t *testing.T) {
	const north, south = "N,pens,10/N,ink,20/", "S,pens,5/S,ink,7/"
	for _, c := range [][4]string{ // the rows, their sum, the lines left out, and those in doubt
		{north + "N,Subtotal,30/" + south + "S,Subtotal,12", "42", "lines 4, 7"},
		{north + "North subtotal,,30/" + south, "42", "line 4"},
		{north + ",,30/" + south + ",,12/,,42", "42", "lines 4, 7-8"},
		{north + "N,,30/" + south + "S,,12", "42", "lines 4, 7"},
		{"2024-01-05,a,10/2024-01-09,b,20/2024-01-31,Total,30", "30", "line 4"},
		{"Total,All,42/" + north + south, "42", "line 2"},
		{"Total,All,42/N,Total,30/" + north + "S,Total,12/" + south, "42", "lines 2-3, 6"},
		{"W,a,1/W,Total,1/" + north + "N,Total,30/" + south + "S,Total,12/N and S,Total,42/All,Total,43", "43", "lines 3, 6, 9-11"},
		{north + south + "Gesamtbetrag,,42/Average,,10.5/Max,,20", "42", "lines 6-8"},
		{north + south + "Average,,10.5", "42", "line 6"},
		{north + "N,Yhteenveto,30/" + south + "S,Yhteenveto,12", "84", "", "lines 4, 7"},
		{north + "N,Max,20", "50", "", "line 4"},
		{north + "N,Max,20/Total,,50", "50", "line 5", "line 4"},
		{north + "N,Max,3/" + south, "45"},
		{north + "N,Total,30/" + south, "72", "", "line 4"},
		{north + "Total,,4", "34", "", "line 4"},
		{north + "N,jam,30/" + south, "72"},
		{north + "N,,30/" + south + "Total,,72", "72", "line 7", "line 4"},
		{"1,Shell,10/2,BP,20/3,Total,70", "100", "", "line 4"},
	} {
		book, err := bookOf(t, "a.csv", "a,b,v\n"+strings.ReplaceAll(c[0], "/", "\n"), Options{})
		testenv.Must(t, err)
		want := "| " + c[1] + " |"
		for i, note := range []string{"Left out as totals of other rows", "Counted as data, but may be totals"} {
			if c[2+i] != "" {
				want += fmt.Sprintf(` Table "data": %s: %s.`, note, c[2+i])
			}
		}
		if got := answer(t, book, "SELECT sum(v) FROM data"); got != want {
			t.Errorf("%s:\n got %s\nwant %s", c[0], got, want)
		}
	}
}

func TestIdentifiersAndDaysKeepTheirMeaning(t *testing.T) {
	book, err := bookOf(t, "a.csv", "id,sold at,at\n1.1,2024-01-01,2024-01-01\n1.10,2024-01-31 09:00,2024-01-31 09:00\n1.2,2024-02-01,2024-02-01", Options{})
	testenv.Must(t, err)
	for sql, want := range map[string]string{
		"SELECT count(DISTINCT id) FROM data":                                                 "| 3 |",
		`SELECT count(*) FROM data d WHERE d."sold at" BETWEEN '2024-01-01' AND '2024-01-31'`: `| 2 | "sold at" has times.`,
		"SELECT id FROM data WHERE at = '2024-01-31'":                                         "| 1.10 |",
		"SELECT count(*) FROM data WHERE AT>'2024-01-31'":                                     "| 1 |",
		"SELECT count(*) FROM data WHERE at > '2024-01-31 08:00'":                             "| 2 |",
		`SELECT 1 AS "at = '2024-01-31'", 'at = ''2024-01-31'' x'`:                            "| 1 | at = '2024-01-31' x |",
	} {
		if got := answer(t, book, sql); !strings.HasPrefix(got, want) {
			t.Errorf("%s:\n got %s\nwant %s", sql, got, want)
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
