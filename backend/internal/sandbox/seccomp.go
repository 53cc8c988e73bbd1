package sandbox

import (
	"encoding/binary"
	"fmt"

	"golang.org/x/net/bpf"
)

// Linux's numbers, which are the same on amd64 and arm64.
const (
	verdictAllow   = 0x7fff0000
	verdictKill    = 0x80000000
	verdictRefuse  = 0x00050000 | 1  // EPERM
	verdictMissing = 0x00050000 | 38 // ENOSYS, so that programs fall back

	familyInet, familyInet6, familyNetlink = 2, 10, 16
	socketStream, socketSeqPacket          = 1, 5
	socketTypeMask                         = 0xf
	callIOUringSetup                       = 425
	firstX32Call                           = 0x40000000

	// Offsets in struct seccomp_data.
	offsetCall, offsetArch, offsetFirstArgument, offsetSecondArgument = 0, 4, 16, 24
)

type architecture struct {
	audit, socket, socketPair uint32
	keyringCalls              [3]uint32
}

var architectures = map[string]architecture{
	"amd64": {audit: 0xc000003e, socket: 41, socketPair: 53, keyringCalls: [3]uint32{248, 249, 250}},
	"arm64": {audit: 0xc00000b7, socket: 198, socketPair: 199, keyringCalls: [3]uint32{217, 218, 219}},
}

// socketFilter is the seccomp program that closes the ways out which mounts and a
// network namespace leave open. A Unix socket in the file system (D-Bus, X11,
// Docker) can be reached on a read-only mount, so none may be opened. Connected
// pairs are harmless, except datagram ones, which can be aimed anywhere. io_uring
// opens sockets unseen, another architecture's calls have other numbers, and the
// kernel keyring is a credential store.
func socketFilter(goarch string) ([]bpf.Instruction, error) {
	arch, known := architectures[goarch]
	if !known {
		return nil, fmt.Errorf("the sandbox does not support %s processors", goarch)
	}
	load := func(offset uint32) bpf.Instruction { return bpf.LoadAbsolute{Off: offset, Size: 4} }
	var program []bpf.Instruction
	when := func(test bpf.JumpTest, value uint32, then ...bpf.Instruction) []bpf.Instruction {
		return append([]bpf.Instruction{bpf.JumpIf{Cond: test, Val: value, SkipFalse: uint8(len(then))}}, then...)
	}
	allowOnly := func(prelude []bpf.Instruction, values ...uint32) []bpf.Instruction {
		for _, value := range values {
			prelude = append(prelude, when(bpf.JumpEqual, value, bpf.RetConstant{Val: verdictAllow})...)
		}
		return append(prelude, bpf.RetConstant{Val: verdictRefuse})
	}
	add := func(instructions ...bpf.Instruction) { program = append(program, instructions...) }

	add(load(offsetArch))
	add(when(bpf.JumpNotEqual, arch.audit, bpf.RetConstant{Val: verdictKill})...)
	add(load(offsetCall))
	add(when(bpf.JumpGreaterOrEqual, firstX32Call, bpf.RetConstant{Val: verdictMissing})...)
	for _, call := range append(arch.keyringCalls[:], callIOUringSetup) {
		add(when(bpf.JumpEqual, call, bpf.RetConstant{Val: verdictMissing})...)
	}
	family := []bpf.Instruction{load(offsetFirstArgument)}
	add(when(bpf.JumpEqual, arch.socket, allowOnly(family, familyInet, familyInet6, familyNetlink)...)...)
	socketType := []bpf.Instruction{load(offsetSecondArgument), bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: socketTypeMask}}
	add(when(bpf.JumpEqual, arch.socketPair, allowOnly(socketType, socketStream, socketSeqPacket)...)...)
	add(bpf.RetConstant{Val: verdictAllow})
	return program, nil
}

// encodedSocketFilter returns the filter as an array of struct sock_filter.
func encodedSocketFilter(goarch string) ([]byte, error) {
	program, err := socketFilter(goarch)
	if err != nil {
		return nil, err
	}
	raw, err := bpf.Assemble(program)
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.LittleEndian, raw)
}
