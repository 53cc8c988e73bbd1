package toolbox

import "testing"

func TestTheExampleTeachesOnlyToolsThatAreOn(t *testing.T) {
	for off, messages := range map[string]int{"": 12, "bash": 4, "read_file": 0} {
		if exchange, err := Example(func(name string) bool { return name != off }); err != nil || len(exchange) != messages {
			t.Errorf("without %q: %v, %v", off, exchange, err)
		}
	}
}
