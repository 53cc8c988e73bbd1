package ledger

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"osagent/backend/protocol"
)

// UnknownCost is the notice for a run that has a limit, and cannot be held to it.
const UnknownCost = "The cost limit does not cover this model, since its cost is unknown. `osagent prices` or the Activity page can give it a price."

// OverLimit returns the question to ask of a run that has spent its limit, which is another for each multiple of that.
func OverLimit(spent, limit float64) (question protocol.Question, over bool) {
	times := math.Floor(spent/limit + 1e-9)
	reason := fmt.Sprintf("This task has reached its cost limit of %s.", dollars(limit))
	if times > 1 {
		reason = fmt.Sprintf("This task has cost %s or more, against its limit of %s.", dollars(times*limit), dollars(limit))
	}
	return protocol.Question{ID: fmt.Sprintf("%s%.0f", protocol.CostQuestion, times), Kind: protocol.Limit, Reason: reason}, times >= 1
}

func dollars(amount float64) string {
	return "$" + strings.TrimSuffix(strings.TrimSuffix(strconv.FormatFloat(amount, 'f', 4, 64), "0"), "0")
}
