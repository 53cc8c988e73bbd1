package sandbox

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"golang.org/x/net/bpf"
)

// Linux's numbers, which are the same on amd64 and arm64.
const (
	verdictAllow       = 0x7fff0000
	verdictKill        = 0x80000000
	verdictRefuse      = 0x00050000 | 1   // EPERM
	verdictMissing     = 0x00050000 | 38  // ENOSYS, so that programs fall back
	verdictUnsupported = 0x00050000 | 95  // EOPNOTSUPP, as from a file system without the feature
	verdictUnreachable = 0x00050000 | 101 // ENETUNREACH, as in an empty network namespace

	familyInet, familyInet6, familyNetlink = 2, 10, 16
	socketStream, socketSeqPacket          = 1, 5
	socketTypeMask                         = 0xf
	callIOUringSetup                       = 425
	firstX32Call                           = 0x40000000

	// Offsets in struct seccomp_data.
	offsetCall, offsetArch, offsetFirstArgument, offsetSecondArgument = 0, 4, 16, 24
)

type architecture struct {
	audit, socket, socketPair, kill, setLimit uint32
	keyringCalls                              []uint32
	// attributeCalls set or remove extended attributes.
	attributeCalls []uint32
	// messageCalls reach System V's shared memory, semaphores and queues, and POSIX's queues.
	messageCalls []uint32
}

// filterOptions says what the filter must do in place of namespaces.
type filterOptions struct {
	// alone means that the command shares the system's processes and mounts.
	alone bool
	// network allows IP sockets.
	network bool
}

var architectures = map[string]architecture{
	"amd64": {
		audit: 0xc000003e, socket: 41, socketPair: 53, kill: 62, setLimit: 302, keyringCalls: []uint32{248, 249, 250},
		attributeCalls: []uint32{188, 189, 190, 197, 198, 199, 463, 466},
		messageCalls:   []uint32{29, 30, 31, 64, 65, 66, 68, 69, 70, 71, 220, 240, 241},
	},
	"arm64": {
		audit: 0xc00000b7, socket: 198, socketPair: 199, kill: 129, setLimit: 261, keyringCalls: []uint32{217, 218, 219},
		attributeCalls: []uint32{5, 6, 7, 14, 15, 16, 463, 466},
		messageCalls:   []uint32{180, 181, 186, 187, 188, 189, 190, 191, 192, 193, 194, 195, 196},
	},
}

// systemCallFilter is the seccomp program that closes the ways out which mounts and a
// network namespace leave open. A Unix socket in the file system (D-Bus, X11,
// Docker) can be reached on a read-only mount, so none may be opened. Connected
// pairs are harmless, except datagram ones, which can be aimed anywhere. io_uring
// opens sockets unseen, another architecture's calls have other numbers, and the
// kernel keyring is a credential store.
func systemCallFilter(goarch string, options filterOptions) ([]bpf.Instruction, error) {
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
	for _, call := range append([]uint32{callIOUringSetup}, arch.keyringCalls...) {
		add(when(bpf.JumpEqual, call, bpf.RetConstant{Val: verdictMissing})...)
	}
	first := []bpf.Instruction{load(offsetFirstArgument)}
	if options.alone {
		for _, call := range arch.messageCalls {
			add(when(bpf.JumpEqual, call, bpf.RetConstant{Val: verdictMissing})...)
		}
		for _, call := range arch.attributeCalls {
			add(when(bpf.JumpEqual, call, bpf.RetConstant{Val: verdictUnsupported})...)
		}
		// Lowering another process's limits can end it, and older kernels do not stop `kill -1`.
		add(when(bpf.JumpEqual, arch.setLimit, allowOnly(first, 0)...)...)
		everyone := when(bpf.JumpEqual, math.MaxUint32, bpf.RetConstant{Val: verdictRefuse})
		add(when(bpf.JumpEqual, arch.kill, slices.Concat(first, everyone, []bpf.Instruction{bpf.RetConstant{Val: verdictAllow}})...)...)
	}
	family := first
	if !options.network {
		unreachable := bpf.RetConstant{Val: verdictUnreachable}
		family = slices.Concat(first, when(bpf.JumpEqual, familyInet, unreachable), when(bpf.JumpEqual, familyInet6, unreachable))
	}
	add(when(bpf.JumpEqual, arch.socket, allowOnly(family, familyInet, familyInet6, familyNetlink)...)...)
	socketType := []bpf.Instruction{load(offsetSecondArgument), bpf.ALUOpConstant{Op: bpf.ALUOpAnd, Val: socketTypeMask}}
	add(when(bpf.JumpEqual, arch.socketPair, allowOnly(socketType, socketStream, socketSeqPacket)...)...)
	add(bpf.RetConstant{Val: verdictAllow})
	return program, nil
}

// encodedFilter returns the filter as an array of struct sock_filter.
func encodedFilter(goarch string, options filterOptions) ([]byte, error) {
	program, err := systemCallFilter(goarch, options)
	if err != nil {
		return nil, err
	}
	raw, err := bpf.Assemble(program)
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.LittleEndian, raw)
}
