package embedder

import "math"

// Vector keeps a direction, in a signed byte for each dimension.
type Vector []byte

func quantise(values []float64) Vector {
	largest := math.SmallestNonzeroFloat64
	for _, value := range values {
		largest = max(largest, math.Abs(value))
	}
	vector := make(Vector, len(values))
	for i, value := range values {
		vector[i] = byte(int8(math.Round(value / largest * math.MaxInt8)))
	}
	return vector
}

// Likeness orders vectors by their cosine with v. One of another length is like nothing.
func (v Vector) Likeness(other Vector) float64 {
	if len(other) != len(v) {
		return 0
	}
	var product, squares int
	for i, value := range other {
		product += int(int8(value)) * int(int8(v[i]))
		squares += int(int8(value)) * int(int8(value))
	}
	return float64(product) / math.Sqrt(float64(max(squares, 1)))
}
