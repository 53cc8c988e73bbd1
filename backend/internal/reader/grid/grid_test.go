package grid

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"osagent/internal/testenv"
)

// outline words each table as its header and rows, with a slash between rows.
func outline(sheet Sheet) string {
	var tables []string
	for _, table := range sheet.Tables(0) {
		rows := []string{strings.Join(table.Header.Shown(table.Left), "|")}
		for row := range table.Rows() {
			rows = append(rows, strings.Join(row.Shown(table.Left), "|"))
		}
		tables = append(tables, strings.Join(rows, "/"))
	}
	return strings.Join(tables, " and ")
}

func TestTablesAreFoundAsPeopleSaveThem(t *testing.T) {
	const plain = "item|cost/Tea|3/Jam|4"
	for text, want := range map[string]string{
		"item,cost\nTea,3\nJam,4":                                          plain,
		"sep=:\nitem:cost\nTea:3\nJam:4\n":                                 plain,
		"Shop, May\n\nitem;cost;\nTea;3;\n;;\nJam;4;\n\nSource: the till":  plain,
		"# made today\n,item,cost\n,Tea,3\n,item,cost\n,Jam,4\n":           plain,
		"item\tcost\n\t(€)\nTea\t3\nJam\t4\n":                              plain,
		"```csv\nitem, \"cost\"\n Tea ,=\"3\"\nJam,4\n```":                 plain,
		"Account,123\nOwner,Ann\n\nday,item,cost\n1,Tea,3\n2,Jam,4":        "day|item|cost/1|Tea|3/2|Jam|4",
		",2023,,2024,\nshop,H1,H2,H1,H2\nA,1,2,3,4":                        "shop|H1|H2|H1|H2/A|1|2|3|4",
		"shop,2023,2024\nA,1,2\nB,3,4":                                     "shop|2023|2024/A|1|2/B|3|4",
		"name,age,score\nAnn,unknown,absent\nBob,20,5":                     "name|age|score/Ann|unknown|absent/Bob|20|5",
		",age,score\nAnn,unknown,absent\nBob,20,5":                         "|age|score/Ann|unknown|absent/Bob|20|5",
		"Shop,Sales,Sales\nname,H1,H2\nA,1,2":                              "name|H1|H2/A|1|2",
		"Name,Jan 2024,Feb 2024\nA,1,2\nB,3,4":                             "Name|Jan 2024|Feb 2024/A|1|2/B|3|4",
		"Name,2024Q1,01.2024,31.01.2024\nA,1,2,3":                          "Name|2024Q1|01.2024|31.01.2024/A|1|2|3",
		"Name,2023,2024\nA,2000,1\nB,3,4\nC,5,6":                           "Name|2023|2024/A|2000|1/B|3|4/C|5|6",
		"Jan 2024,3\nFeb 2024,4":                                           "/Jan 2024|3/Feb 2024|4",
		",a,b\n0,x,y\n1,z,w":                                               "|a|b/0|x|y/1|z|w",
		"Tea,3\nJam,4":                                                     "/Tea|3/Jam|4",
		"item,cost\nOil,soon\nTea,3\nJam,4":                                "item|cost/Oil|soon/Tea|3/Jam|4",
		"item,cost\nTea,3\nJam,4\nOil":                                     plain + "/Oil",
		"item;cost, net\nTea;3,5\nJam;4,5":                                 "item|cost, net/Tea|3,5/Jam|4,5",
		"cost\n3,5\n4,25":                                                  "cost/3,5/4,25",
		"colour\n#f00\n#0f0":                                               "colour/#f00/#0f0",
		"item,size\n\"Big\" one,5\" disk\n\"two\nlines, \"\"so\"\"\",some": "item|size/\"Big\" one|5\" disk/two\nlines, \"so\"|some",
		"item,cost\nTea,3\nJam,4\n\nStaff\nname,age\nAnn,30":               plain + " and name|age/Ann|30",
	} {
		sheet, err := CSV(text, ',')
		testenv.Must(t, err)
		if got := outline(sheet); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestAnUnclosedQuoteDoesNotSwallowRows(t *testing.T) {
	for _, text := range []string{"a,b\n1,\"x\n2,y\n", "a,b\n1,\"x\n2,\"y\"\n"} {
		if _, err := CSV(text, ','); err == nil || !strings.Contains(err.Error(), "line 2") {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestFormatsKeepANumbersMeaning(t *testing.T) {
	for _, c := range [][3]string{
		{"General", "0.30000000000000004", "0.3"}, {"General", "1234567890123456", "1234567890123456"}, {"0.00", "1.005", "1.01"},
		{`"$"#,##0.00_);[Red]\("$"#,##0.00\)`, "-1234.5", "$-1234.50"}, {`#,##0\ [$CHF-807]`, "2.5", "3 CHF"}, {`0.0 "days"`, "2", "2.0 days"},
		{"0%", "0.07", "7%"}, {`#,##0,"k"`, "12000", "12000"}, {"0.00E+00", "12345", "12345"}, {"00000", "1067", "01067"},
		{"[$-409]mmm-yy;@", "45323", "2024-02-01"}, {"m/d/yy h:mm AM/PM", "45323.75", "2024-02-01 18:00:00"}, {"d/m/y", "59", "1900-02-28"},
		{"mm:ss", "0.001", "00:01:26"}, {"[h]:mm", "1.5", "36:00:00"}, {"yyyy", "1e300", "1e+300"},
	} {
		if got := ParseFormat(c[0], false).Cell(c[1]).Shown(); got != c[2] {
			t.Errorf("%s of %s: got %s, want %s", c[0], c[1], got, c[2])
		}
	}
	if got := ParseFormat("yyyy-mm-dd", true).Cell("1").Text; got != "1904-01-02" {
		t.Errorf("counted from 1904: %s", got)
	}
}

func FuzzAnyTextIsLaidOut(f *testing.F) {
	f.Add("Title\n\na;b\n\"1\n\";2,5\n\nx;y\n3;4\n# end", `[$€-407]#,##0.0"x";\(`)
	f.Fuzz(func(t *testing.T, text, code string) {
		ParseFormat(code, false).Cell(text).Shown()
		sheet, err := CSV(text, ',')
		if err != nil {
			return
		}
		missing := map[int]Row{}
		for row := range sheet.Rows {
			missing[row.Number] = row
		}
		for _, table := range sheet.Tables(0) {
			for _, row := range slices.Concat(table.Above, table.Below, slices.Collect(table.Rows())) {
				delete(missing, row.Number)
			}
			for number, row := range missing {
				if sameText(row, table.Header) {
					delete(missing, number)
				}
			}
		}
		if len(missing) > 0 {
			t.Errorf("rows are lost: %v", missing)
		}
	})
}

func FuzzWhatIsWrittenAsCSVIsReadBack(f *testing.F) {
	f.Add("a \"b\"", "c,\nd")
	f.Fuzz(func(t *testing.T, first, second string) {
		want := []string{"x", "y" + strings.TrimSpace(first), "z" + strings.TrimSpace(second), "end"}
		var text strings.Builder
		testenv.Must(t, csv.NewWriter(&text).WriteAll([][]string{want}))
		sheet, err := CSV("sep=,\n"+text.String(), ',')
		testenv.Must(t, err)
		if rows := slices.Collect(sheet.Rows); len(rows) != 1 || fmt.Sprint(rows[0].Shown(0)) != fmt.Sprint(want) {
			t.Errorf("%q was read as %v", text.String(), rows)
		}
	})
}
