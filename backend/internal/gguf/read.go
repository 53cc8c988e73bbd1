package gguf

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
)

// Limits on a header, far above what any model has.
const (
	mostKeys        = 1 << 16
	mostHeaderBytes = 256 << 20
	longestKept     = 4096
	largestNumber   = 1 << 24
)

// The types of value that have no fixed width.
const (
	stringType = 8
	arrayType  = 9
)

// Metadata is the part of a header that decides a model's memory.
type Metadata struct {
	architecture string
	// numbers holds whole numbers and booleans: one, or one for each layer.
	numbers map[string][]int64
}

// Read reads the header of a model's first part.
func Read(path string) (Metadata, error) {
	file, err := os.Open(path)
	if err != nil {
		return Metadata{}, err
	}
	defer file.Close()
	metadata, err := parse(file)
	if err != nil {
		return Metadata{}, fmt.Errorf("cannot read the header of %s: %w", path, err)
	}
	return metadata, nil
}

// decoder remembers its first error, after which every read gives zero.
type decoder struct {
	*bufio.Reader
	err error
}

func parse(source io.Reader) (Metadata, error) {
	d := &decoder{Reader: bufio.NewReaderSize(io.LimitReader(source, mostHeaderBytes), 64<<10)}
	const magic = 0x46554747
	if d.number(4) != magic || d.number(4) < 2 {
		return Metadata{}, errors.New("it is not GGUF of version 2 or later")
	}
	d.number(8) // the count of tensors
	keys := d.number(8)
	if keys > mostKeys {
		return Metadata{}, fmt.Errorf("it has more than %d keys", mostKeys)
	}
	metadata := Metadata{numbers: map[string][]int64{}}
	for ; keys > 0 && d.err == nil; keys-- {
		key, kind, count := d.text(), d.number(4), uint64(1)
		if kind == arrayType {
			kind, count = d.number(4), d.number(8)
		}
		if key == "general.architecture" && kind == stringType && count == 1 {
			metadata.architecture = d.text()
		} else if values := d.values(kind, count); values != nil {
			metadata.numbers[key] = values
		}
	}
	return metadata, d.err
}

// values reads a short list of whole numbers, and skips anything else.
func (d *decoder) values(kind, count uint64) (kept []int64) {
	const float32Type, float64Type = 6, 12
	widths := [...]int{1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8}
	if d.err == nil && (kind >= uint64(len(widths)) || kind == arrayType) {
		d.err = fmt.Errorf("it has a value of the unknown type %d", kind)
	}
	keep := count <= longestKept && kind != float32Type && kind != float64Type
	for ; count > 0 && d.err == nil; count-- {
		if kind == stringType {
			d.skip(d.number(8))
		} else if value := d.number(widths[kind]); keep {
			kept = append(kept, int64(min(value, largestNumber)))
		}
	}
	return kept
}

func (d *decoder) number(width int) uint64 {
	var bytes [8]byte
	if d.err == nil {
		var next []byte
		next, d.err = d.Peek(width)
		copy(bytes[:], next)
		d.skip(uint64(width))
	}
	return binary.LittleEndian.Uint64(bytes[:])
}

func (d *decoder) text() string {
	length := d.number(8)
	if d.err != nil {
		return ""
	}
	next, _ := d.Peek(int(min(length, longestKept)))
	text := string(next)
	d.skip(length)
	return text
}

func (d *decoder) skip(length uint64) {
	if d.err == nil {
		_, d.err = d.Discard(int(min(length, mostHeaderBytes+1)))
	}
}
