//go:build linux

package sandbox

import (
	"encoding/binary"
	"fmt"
	"net"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/net/bpf"

	"osagent/internal/testenv"
)

// Run with "dial NETWORK ADDRESS", the test binary is a client to confine.
func TestMain(m *testing.M) {
	if len(os.Args) == 4 && os.Args[1] == "dial" {
		if err := dial(os.Args[2], os.Args[3]); err != nil {
			fmt.Println(err)
			os.Exit(1)
		}
		syscall.Exit(0) // os.Exit would wait a second for the race detector
	}
	os.Exit(m.Run())
}

func dial(network, address string) error {
	switch network {
	case "stream-pair":
		_, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_STREAM|syscall.SOCK_CLOEXEC, 0)
		return err
	case "datagram-pair":
		pair, err := syscall.Socketpair(syscall.AF_UNIX, syscall.SOCK_DGRAM, 0)
		if err != nil {
			return err
		}
		return syscall.Sendto(pair[0], []byte("hi"), 0, &syscall.SockaddrUnix{Name: address})
	}
	_, err := net.Dial(network, address)
	return err
}

func (f *fixture) dials(network, address string) bool {
	self, err := os.Executable()
	testenv.Must(f.t, err)
	f.Readable = []string{self}
	_, ok := f.run(self, "dial", network, address)
	return ok
}

func listen(t *testing.T, network, address string) string {
	listener, err := net.Listen(network, address)
	testenv.Must(t, err)
	t.Cleanup(func() { listener.Close() })
	return listener.Addr().String()
}

func TestNetworkIsOffUnlessAllowed(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		address := listen(t, "tcp", "127.0.0.1:0")
		datagrams, err := net.ListenPacket("udp", "127.0.0.1:0")
		testenv.Must(t, err)
		defer datagrams.Close()
		for _, f.Network = range []bool{false, true} {
			if reached := f.dials("tcp", address); reached != f.Network {
				t.Errorf("network allowed = %v, reached = %v", f.Network, reached)
			}
			f.run("bash", "-c", fmt.Sprintf("printf %v >/dev/udp/%s", f.Network, strings.Replace(datagrams.LocalAddr().String(), ":", "/", 1)))
		}
		first := make([]byte, 8)
		testenv.Must(t, datagrams.SetDeadline(time.Now().Add(time.Minute)))
		if n, _, err := datagrams.ReadFrom(first); string(first[:n]) != "true" {
			t.Errorf("the first datagram was %q, %v", first[:n], err)
		}
	})
}

func TestNoUnixSocketLeadsOut(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		datagrams, err := net.ListenPacket("unixgram", f.inHome("datagrams"))
		testenv.Must(t, err)
		defer datagrams.Close()
		for _, target := range [][2]string{
			{"unix", listen(t, "unix", f.inHome("outside.sock"))},
			{"unix", listen(t, "unix", f.inHome("work/inside.sock"))},
			{"unix", listen(t, "unix", "@"+f.Home)},
			{"datagram-pair", f.inHome("datagrams")},
		} {
			f.Network = true // an abstract socket is reachable whenever the network is
			for _, f.Off = range []bool{true, false} {
				if reached := f.dials(target[0], target[1]); reached != f.Off {
					t.Errorf("%v: sandbox off = %v, reached = %v", target, f.Off, reached)
				}
			}
		}
		if !f.dials("stream-pair", "") {
			t.Error("a connected pair, which Node and Python use for pipes, was refused")
		}
	})
}

func TestSocketFilterOnEveryArchitecture(t *testing.T) {
	for name, arch := range architectures {
		program, err := systemCallFilter(name, filterOptions{network: true})
		testenv.Must(t, err)
		machine, err := bpf.NewVM(program)
		testenv.Must(t, err)
		for _, c := range []struct{ audit, call, first, want uint32 }{
			{arch.audit, 1, 0, verdictAllow},
			{arch.audit, arch.socket, familyInet, verdictAllow},
			{arch.audit, arch.socket, syscall.AF_UNIX, verdictRefuse},
			{arch.audit, arch.socket, 40, verdictRefuse}, // AF_VSOCK
			{arch.audit, callIOUringSetup, 0, verdictMissing},
			{arch.audit, arch.keyringCalls[2], 0, verdictMissing},
			{arch.audit, firstX32Call | arch.socket, syscall.AF_UNIX, verdictMissing},
			{0x40000003, 102, 0, verdictKill}, // i386's socketcall
		} {
			data, _ := binary.Append(nil, binary.BigEndian, [8]uint32{c.call, c.audit, 0, 0, c.first})
			if got, err := machine.Run(data); err != nil || uint32(got) != c.want {
				t.Errorf("%s %+v: verdict %#x, %v", name, c, got, err)
			}
		}
	}
}

func TestTheFilterStandsInForNamespacesOnEveryArchitecture(t *testing.T) {
	for name, arch := range architectures {
		program, err := systemCallFilter(name, filterOptions{alone: true})
		testenv.Must(t, err)
		machine, err := bpf.NewVM(program)
		testenv.Must(t, err)
		for _, c := range []struct{ call, first, want uint32 }{
			{arch.socket, familyInet6, verdictUnreachable}, {arch.socket, syscall.AF_UNIX, verdictRefuse},
			{arch.kill, 1<<32 - 1, verdictRefuse}, {arch.kill, 7, verdictAllow},
			{arch.setLimit, 7, verdictRefuse}, {arch.setLimit, 0, verdictAllow},
			{arch.attributeCalls[0], 0, verdictUnsupported}, {arch.messageCalls[0], 0, verdictMissing},
		} {
			data, _ := binary.Append(nil, binary.BigEndian, [8]uint32{c.call, arch.audit, 0, 0, c.first})
			if got, err := machine.Run(data); err != nil || uint32(got) != c.want {
				t.Errorf("%s %+v: verdict %#x, %v", name, c, got, err)
			}
		}
	}
}

func TestSecretsLeaveTheEnvironment(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		for _, name := range []string{"OPENAI_API_KEY", "GITHUB_TOKEN", "AWS_SECRET_ACCESS_KEY", "PGPASSWORD", "MYSQL_PWD", "SSHPASS", "ADMIN_PW", "npm_config__authToken", "SSH_AUTH_SOCK", "OSAGENT_API_KEY"} {
			t.Setenv(name, secret)
		}
		t.Setenv("DATABASE_URL", "postgres://me:"+secret+"@host/db")
		t.Setenv("DB", "host=db;Password="+secret)
		t.Setenv("INNOCENT", "ghp_0123456789"+secret)
		ordinary := []string{"GIT_AUTHOR_NAME", "KEYBOARD", "TOKENIZERS_PARALLELISM", "MANPATH"}
		for _, name := range ordinary {
			t.Setenv(name, "plain")
		}
		output, _ := f.sh("env; cat /proc/*/environ")
		if strings.Contains(output, secret) {
			t.Error("a secret is visible")
		}
		for _, name := range ordinary {
			if !strings.Contains(output, name+"=plain") {
				t.Errorf("%s was removed", name)
			}
		}
	})
}

func TestOtherProcessesAreOutOfReach(t *testing.T) {
	eachKind(t, func(t *testing.T, f *fixture) {
		if view := f.view(); view.Kind == Landlock && landlockVersion() < landlockStopsSignals {
			t.Skip(view.Limits)
		}
		f.mustNot(fmt.Sprint("kill -0 ", os.Getpid()))
	})
}

func TestSeatbeltProfile(t *testing.T) {
	f := newFixture(t)
	f.Workspace = f.inHome(`a") (allow default) ("`)
	testenv.Must(t, os.Mkdir(f.Workspace, 0o755))
	testenv.Must(t, os.MkdirAll(f.tmp(), 0o700))
	testenv.Write(t, f.Workspace+"/.git/config", "")
	render := func() string {
		arguments := f.apply(Support{Kind: Seatbelt}).seatbeltArguments()
		at := slices.Index(arguments, "-p")
		profile := arguments[at+1]
		if strings.Contains(profile, f.Home) || strings.Count(profile, "(") != strings.Count(profile, ")") {
			t.Fatalf("a path is in the profile, or it is unbalanced:\n%s", profile)
		}
		for _, definition := range arguments[:at] {
			name, path, _ := strings.Cut(definition[len("-D"):], "=")
			profile = strings.ReplaceAll(profile, `(param "`+name+`")`, path)
		}
		return profile
	}
	rest := render()
	if strings.Contains(rest, "network-") {
		t.Error("the network is open")
	}
	for _, line := range []string{ // in this order, since the last match wins
		"(deny default)",
		"(deny file-read* file-write* (subpath " + f.inHome(".ssh") + "))",
		"(deny file-read* file-write* (subpath " + string(f.Data) + "))",
		"(allow file-read* (subpath " + f.Session + "))",
		"(allow file-read* file-write* (subpath " + f.Session + "/tmp))",
		"(deny file-write* (subpath " + f.Workspace + "/.git/config))",
		"(deny file-write-unlink (literal " + f.Workspace + "/.git))",
		"(deny file-write-unlink (literal " + f.Workspace + "))",
		"(allow file-read-metadata (literal " + string(f.Data) + "))",
	} {
		var found bool
		if _, rest, found = strings.Cut(rest, line); !found {
			t.Fatalf("missing or out of order: %s", line)
		}
	}
	open := strings.Contains(render(), seatbeltReadAll)
	if f.ConfineReads = true; !open || strings.Contains(render(), seatbeltReadAll) || !strings.Contains(render(), "(allow file-read* (subpath /usr))") {
		t.Error("reading does not follow ConfineReads")
	}
	if f.Network = true; !strings.Contains(render(), `(allow network-outbound (remote ip "*:*")`) {
		t.Error("the network stays closed")
	}
}
