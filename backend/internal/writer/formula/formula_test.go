package formula

import "testing"

// sample has labels in A and numbers in B, in rows 1 to 3.
func sample(r Range) (rows [][]Value, _ error) {
	for row := r.From.Row; row <= min(r.To.Row, 3); row++ {
		cells := []Value{{Kind: Text, Text: []string{"Tea", "Jam", "tea"}[row-1]}, numeric(float64(row) * 1.5)}
		rows = append(rows, cells[min(r.From.Column-1, 2):min(r.To.Column, 2)])
	}
	return rows, nil
}

var results = map[string]string{
	"1+2*3^2": "19", "-2^2": "4", "2^3^2": "64", "10-2-3": "5", "50%*B2": "1.5", "0.1+0.2=0.3": "TRUE", `A1&" "&B1`: "Tea 1.5", `"a""b"`: `a"b`, "C9": "0",
	"SUM(A:B)": "9", "sum(B1:B2, 1)": "5.5", "AVERAGE($B$1:B3)": "3", "MEDIAN(B1:B2)": "2.25", "MAX(B1:B3)-MIN(B1:B3)": "3", "COUNT(A1:B3)": "3", "COUNTA(A1:B3)": "6",
	"ROUND(1.005, 2)": "1.01", "ROUND(-2.5, 0)": "-3", `IF(B1>=2, 1/0, "low")`: "low", `A1<>"TEA"`: "FALSE",
	`SUMIF(A1:A3, "tea", B1:B3)`: "6", `SUMIF(B1:B3, ">1.5")`: "7.5", `COUNTIFS(A:A, A1, B:B, "<=3")`: "1", `SUMIFS(B1:B3, A1:A3, "Jam")`: "3",
	// These are left to the spreadsheet.
	"1/0": "", "A1+1": "", "B1:B3*2": "", "TODAY()": "", `SUMIF(A1:A3, "t*", B1:B3)`: "", "IFERROR(1/0, 5)": "", "Rate*2": "", "SUM(Sales[Cost])": "", "AVERAGE(C1:C3)": "",
}

func TestEvaluate(t *testing.T) {
	for text, want := range results {
		if got, err := Evaluate(text, sample); got.String() != want || (err != nil) != (want == "") {
			t.Errorf("%s is %v, %v; want %q", text, got, err, want)
		}
	}
}

func TestReferencesMove(t *testing.T) {
	if got, want := Copy(`A1+$B2+LOG10(C$3)&"A1"&'It''s A1'!D4:E5&SUM(F:F)&T[A1]`, 1, 1), `B2+$B3+LOG10(D$3)&"A1"&'It''s A1'!E5:F6&SUM(G:G)&T[A1]`; got != want {
		t.Errorf("got %s", got)
	}
	if got, want := (Growth{"Data", 5, 2}).Move("SUM(B2:B5)+B5+B6+Other!B6+data!$B$2:$B$5+SUM(B2:B4)", "Data", true), "SUM(B2:B7)+B5+B8+Other!B6+data!$B$2:$B$7+SUM(B2:B4)"; got != want {
		t.Errorf("got %s", got)
	}
}

func TestCheck(t *testing.T) {
	if got, err := Check("concat(a1, b$2)"); got != "_xlfn.CONCAT(A1,B$2)" {
		t.Errorf("got %s, %v", got, err)
	}
	for _, text := range []string{`HYPERLINK("x")`, `_xlfn.IMAGE(A1)`, `importxml(A1, "x")`, `'[other.xlsx]S'!A1`, `[1]S!A1`, `'C:\a.xlsx'!Name`, `a.xlsx!Name`, `MAP(A1, WEBSERVICE)`, "SUM(1", "1+", ""} {
		if _, err := Check(text); err == nil {
			t.Errorf("%s passed", text)
		}
	}
}

func FuzzFormula(f *testing.F) {
	for text := range results {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		whole := ""
		for _, token := range tokens(text) {
			whole += token.text
		}
		if whole != text {
			t.Fatalf("the tokens make %q", whole)
		}
		_, _ = Evaluate(text, sample)
		_, _ = Check(Copy(text, 1, -1))
	})
}
