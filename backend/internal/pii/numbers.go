package pii

import (
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// digitGroups returns the runs of digits in a match.
func digitGroups(line string, match span) []span {
	var groups []span
	for i := match.start; i < match.end; i++ {
		if last := len(groups) - 1; isDigit(line[i]) && last >= 0 && groups[last].end == i {
			groups[last].end++
		} else if isDigit(line[i]) {
			groups = append(groups, span{i, i + 1})
		}
	}
	return groups
}

// cardsIn tries each stretch of groups, since a card often stands next to a year or a code.
func cardsIn(line string, match span) []span {
	var cards []span
	groups := digitGroups(line, match)
	for first := 0; first < len(groups); first++ {
		digits := ""
		for last := first; last < len(groups) && len(digits) < 19; last++ {
			group := line[groups[last].start:groups[last].end]
			digits += group
			if whole := (span{groups[first].start, groups[last].end}); isCard(digits) && alone(line, whole, ".") {
				cards = append(cards, whole)
				break
			}
			if len(group) < 4 { // only a card's last group is short
				break
			}
		}
	}
	return cards
}

// isCard checks the length that goes with the network's first digits, and the Luhn sum.
func isCard(digits string) bool {
	switch length := len(digits); {
	case length < 13 || length > 19:
		return false
	case digits[0] == '3' && length >= 14 && length <= 16:
	case digits[0] == '4' && (length == 13 || length == 16 || length == 19):
	case digits[0] == '2' && digits[1] >= '2' && digits[1] <= '7' && length == 16:
	case (digits[0] == '5' || digits[0] == '6') && length >= 16:
	default:
		return false
	}
	sum := 0
	for i := range len(digits) {
		digit := int(digits[len(digits)-1-i] - '0')
		if i%2 == 1 {
			digit = digit*2/10 + digit*2%10
		}
		sum += digit
	}
	return sum%10 == 0
}

// ibanLengths has each country's code, followed by the length of its numbers.
const ibanLengths = " AD24 AE23 AL28 AT20 AZ28 BA20 BE16 BG22 BH22 BI27 BR29 BY28 CH21 CR22 CY28 CZ24 DE22 DJ27 DK18 DO28 EE20 EG29" +
	" ES24 FI18 FK18 FO18 FR27 GB22 GE22 GI23 GL18 GR27 GT28 HN28 HR21 HU28 IE22 IL23 IQ23 IS26 IT27 JO30 KW30 KZ20 LB28 LC32" +
	" LI21 LT20 LU20 LV21 LY25 MC27 MD24 ME22 MK19 MN20 MR27 MT31 MU30 NI28 NL18 NO15 OM23 PK24 PL28 PS29 PT25 QA29 RO24 RS22" +
	" RU33 SA24 SC31 SD18 SE24 SI19 SK24 SM27 SO23 ST25 SV28 TL23 TN24 TR26 UA29 VA22 VG24 XK20 YE30"

// ibanFrom reads on from a country code for as many characters as that country uses.
func ibanFrom(line string, match span) []span {
	_, entry, known := strings.Cut(ibanLengths, " "+strings.ToUpper(line[match.start:match.start+2]))
	if !known {
		return nil
	}
	length, _ := strconv.Atoi(entry[:2])
	var compact []byte
	match.end = match.start
	for gaps := 0; len(compact) < length && gaps <= 2 && match.end < len(line); {
		r, size := utf8.DecodeRuneInString(line[match.end:])
		switch {
		case isAlphanumeric(line[match.end]):
			compact, gaps = append(compact, line[match.end]), 0
		case unicode.In(r, unicode.Zs, unicode.Pd):
			gaps++
		default:
			return nil
		}
		match.end += size
	}
	if len(compact) < length {
		return nil
	}
	remainder := 0
	for _, b := range append(compact[4:], compact[:4]...) {
		if isDigit(b) {
			remainder = (remainder*10 + int(b-'0')) % 97
		} else {
			remainder = (remainder*100 + int(b|0x20-'a') + 10) % 97
		}
	}
	return keepIf(remainder == 1 && alone(line, match, ""), match)
}

// validSSN refuses the ranges that are never issued.
func validSSN(line string, match span) []span {
	digits := ""
	for _, group := range digitGroups(line, match) {
		digits += line[group.start:group.end]
	}
	area := digits[:3]
	return keepIf(area != "000" && area != "666" && area[0] != '9' && digits[3:5] != "00" && digits[5:] != "0000" && alone(line, match, "-."), match)
}

// dialled keeps the leading groups that make a phone number of a possible length.
func dialled(fewest, most int) func(string, span) []span {
	return func(line string, match span) []span {
		digits, groups := 0, digitGroups(line, match)
		for _, group := range groups {
			if digits+group.end-group.start > most {
				break
			}
			digits, match.end = digits+group.end-group.start, group.end
		}
		// A signed decimal, such as +51.5073509, is a measurement.
		decimal := len(groups) == 2 && line[groups[0].end] == '.' && groups[1].end-groups[1].start < 9
		return keepIf(digits >= fewest && !decimal && alone(line, match, "-."), match)
	}
}

var datelike = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\d\d[./-]\d\d[./-](?:(?:19|20)\d\d\b|\d\d )|^\d{5}-\d{4}$`)
})

// national is a number with a trunk prefix of 0, which a date with a time can look like.
func national(line string, match span) []span {
	if text := line[match.start:match.end]; datelike().MatchString(text) || strings.HasPrefix(text, "000") {
		return nil
	}
	if strings.HasPrefix(line[match.start:], "00") {
		return dialled(11, 17)(line, match)
	}
	return dialled(10, 12)(line, match)
}
