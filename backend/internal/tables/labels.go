package tables

import (
	"strings"
	"unicode"

	"osagent/backend/internal/reader/grid"
)

// claim is what a row's words say that it is. The later ones are the stronger.
type claim int

const (
	noClaim claim = iota
	// statistic is such as Max, which may as well be a name.
	statistic
	average
	// total may be a company's name, and surelyTotal is nobody's.
	total
	surelyTotal
)

var claimWords = func() map[string]claim {
	all := map[string]claim{}
	for kind, words := range map[claim]string{
		statistic: "max maximum min minimum count median stdev highest lowest anzahl máximo mínimo massimo minimo 最大 最小",
		average:   "average averages avg mean durchschnitt mittelwert moyenne promedio media média gemiddelde среднее 平均",
		total: "total totals totaux totales sum sums overall summe gesamt insgesamt totale totaal totalt suma soma somme somma summa razem celkem toplam yhteensä összesen " +
			"итого итог всего 合计 总计 合計 総計 總計 합계",
		surelyTotal: "subtotal subtotals sub-total sous-total subtotale subtotaal zwischensumme teilsumme gesamtsumme endsumme gesamtbetrag endbetrag gesamtergebnis 小计 小計 소계",
	} {
		for word := range strings.FieldsSeq(words) {
			all[word] = kind
		}
	}
	return all
}()

// claimOf goes by the first and the last word of each short text in a row.
func claimOf(row grid.Row) (strongest claim) {
	for _, cell := range row.Cells {
		if len(cell.Text) > 60 || !strings.ContainsFunc(cell.Text, unicode.IsLetter) {
			continue
		}
		label := strings.TrimFunc(strings.ToLower(cell.Text), func(r rune) bool { return !unicode.IsLetter(r) })
		first, last := label, label
		if at := strings.IndexAny(label, " :("); at >= 0 {
			first, last = label[:at], label[strings.LastIndexAny(label, " :(")+1:]
		}
		switch strongest = max(strongest, claimWords[first], claimWords[last]); {
		case label == "grand total" || strings.HasSuffix(label, "sub total"):
			return surelyTotal
		case strings.HasPrefix(first, "gesamt") || strings.HasSuffix(last, "summe"):
			strongest = max(strongest, total)
		}
	}
	return strongest
}
