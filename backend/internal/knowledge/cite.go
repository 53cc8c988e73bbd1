package knowledge

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"osagent/backend/internal/transcript"
	"osagent/backend/protocol"
)

const mostCitations = 40

// Citations lists the places from which a run's tools took text, first those that its answer
// names. A place that the model names without having been given it is never among them.
func Citations(run transcript.Log) (citations []protocol.Citation) {
	var sources []protocol.Source
	for _, result := range transcript.Records[protocol.ToolResult](run) {
		for _, source := range result.Sources {
			if !slices.ContainsFunc(sources, func(other protocol.Source) bool {
				return other.Path == source.Path && other.Place == source.Place && other.URL == source.URL
			}) {
				sources = append(sources, source)
			}
		}
	}
	replies := transcript.Records[protocol.Reply](run)
	if len(sources) == 0 || len(replies) == 0 {
		return nil
	}
	answer := replies[len(replies)-1].Text
	placed := func(source protocol.Source) bool { return source.Place != "" && says(answer, source.Place) }
	var unnamed []protocol.Citation
	for _, source := range sources {
		placesAny := slices.ContainsFunc(sources, func(other protocol.Source) bool { return other.Path == source.Path && placed(other) })
		if source.URL != "" || says(answer, filepath.Base(source.Path)) && (placed(source) || !placesAny) {
			citations = append(citations, protocol.Citation{Source: source, Named: true})
		} else {
			unnamed = append(unnamed, protocol.Citation{Source: source})
		}
	}
	citations = append(citations, unnamed...)
	return citations[:min(len(citations), mostCitations)]
}

// says does not find "page 3" in "page 31", nor "lease.pdf" in "release.pdf".
func says(text, words string) bool {
	return regexp.MustCompile(`(?i)(^|[^\p{Latin}\d_-])` + regexp.QuoteMeta(strings.ToValidUTF8(words, "\uFFFD")) + `($|[^\p{Latin}\d])`).MatchString(text)
}
