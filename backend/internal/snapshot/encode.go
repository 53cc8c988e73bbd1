package snapshot

import (
	"encoding/binary"
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
)

// format leads every stored tree and state. A change to the layout needs a new one.
const format = 1

var errDamaged = errors.New("a saved checkpoint is damaged")

// MarshalBinary implements encoding.BinaryMarshaler.
func (s State) MarshalBinary() ([]byte, error) { return s.append([]byte{format}), nil }

// UnmarshalBinary implements encoding.BinaryUnmarshaler.
func (s *State) UnmarshalBinary(data []byte) error {
	return decode(data, func(d *decoder) { *s = d.state() })
}

func (s State) append(data []byte) []byte {
	if data = append(data, byte(s.Kind)); s.Kind == Absent {
		return data
	}
	for _, number := range [...]uint64{
		uint64(s.Gap), uint64(s.Mode), uint64(s.Owner), uint64(s.Group), uint64(s.Size), uint64(s.Modified), uint64(s.Changed),
		s.ID.Device, s.ID.Inode, uint64(s.ID.Birth),
	} {
		data = binary.AppendUvarint(data, number)
	}
	data = appendText(appendText(data, s.Target), s.Attributes)
	if !s.Copied() {
		return append(data, 0)
	}
	return append(append(data, byte(len(s.Hash))), s.Hash[:]...)
}

func appendText(data []byte, text string) []byte {
	return append(binary.AppendUvarint(data, uint64(len(text))), text...)
}

// Encode returns a tree as bytes. A nil tree is an absent one.
func Encode(root *Node) []byte {
	if root == nil {
		root = &Node{}
	}
	return root.appendTree([]byte{format})
}

func (n *Node) appendTree(data []byte) []byte {
	data = binary.AppendUvarint(n.append(appendText(data, n.Name)), uint64(len(n.Children)))
	for _, child := range n.Children {
		data = child.appendTree(data)
	}
	return data
}

// Decode is the reverse of Encode.
func Decode(data []byte) (root *Node, err error) {
	if err = decode(data, func(d *decoder) { root = d.node(0) }); err != nil || root.Kind == Absent {
		return nil, err
	}
	return root, nil
}

type decoder struct {
	data    []byte
	damaged bool
}

func decode(data []byte, read func(*decoder)) error {
	d := &decoder{data: data}
	if d.number() == format {
		if read(d); !d.damaged && len(d.data) == 0 {
			return nil
		}
	}
	return errDamaged
}

func (d *decoder) number() uint64 {
	number, length := binary.Uvarint(d.data)
	d.data, d.damaged = d.data[max(length, 0):], d.damaged || length <= 0
	return number
}

// upTo reads a number that cannot be above most.
func (d *decoder) upTo(most int) int {
	number := d.number()
	if number > uint64(most) {
		d.damaged = true
		return 0
	}
	return int(number)
}

func (d *decoder) bytes() []byte {
	length := d.upTo(max(len(d.data)-1, 0))
	if length > len(d.data) {
		d.damaged, length = true, 0
	}
	read := d.data[:length]
	d.data = d.data[length:]
	return read
}

func (d *decoder) state() State {
	s := State{Kind: Kind(d.upTo(int(Special)))}
	if s.Kind == Absent {
		return s
	}
	s.Gap, s.Mode, s.Owner, s.Group = Gap(d.upTo(int(carried))), fs.FileMode(d.number()), uint32(d.number()), uint32(d.number())
	s.Size, s.Modified, s.Changed = int64(d.number()), int64(d.number()), int64(d.number())
	s.ID = ID{Device: d.number(), Inode: d.number(), Birth: int64(d.number())}
	s.Target, s.Attributes = string(d.bytes()), string(d.bytes())
	copy(s.Hash[:], d.bytes())
	return s
}

func (d *decoder) node(depth int) *Node {
	const deepest = 16384 // a path of Windows's greatest length
	node := &Node{Name: string(d.bytes()), State: d.state()}
	escapes := node.Name == "" || node.Name == "." || node.Name == ".." || strings.ContainsAny(node.Name, "/"+string(filepath.Separator))
	d.damaged = d.damaged || depth > deepest || depth > 0 && escapes
	for left := d.upTo(len(d.data)); left > 0 && !d.damaged; left-- {
		node.Children = append(node.Children, d.node(depth+1))
	}
	return node
}
