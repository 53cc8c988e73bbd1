package proc

import (
	"bytes"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

// members lists the live processes that may belong to root. Reading every
// process's stat takes milliseconds on a desktop, so it asks only about root's
// session and its descendants, if the kernel lists children.
func members(root int) []member {
	pids := numbersIn("/proc")
	_, err := os.Stat("/proc/thread-self/children")
	listsChildren := err == nil
	if listsChildren {
		pids = slices.DeleteFunc(pids, func(pid int) bool { session, _ := unix.Getsid(pid); return session != root })
	}
	var live []member
	for i := 0; i < len(pids); i++ {
		folder := "/proc/" + strconv.Itoa(pids[i])
		stat, _ := os.ReadFile(folder + "/stat")
		// After the name, which may hold anything: state, parent, group and session.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) < 4 || fields[0] == "Z" {
			continue
		}
		parent, _ := strconv.Atoi(fields[1])
		live = append(live, member{pid: pids[i], parent: parent, inSession: fields[3] == strconv.Itoa(root)})
		if !listsChildren {
			continue
		}
		for _, thread := range numbersIn(folder + "/task") {
			listing, _ := os.ReadFile(folder + "/task/" + strconv.Itoa(thread) + "/children")
			for _, child := range numbers(strings.Fields(string(listing))) {
				if !slices.Contains(pids, child) {
					pids = append(pids, child)
				}
			}
		}
	}
	return live
}

func numbersIn(path string) []int {
	folder, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer folder.Close()
	names, _ := folder.Readdirnames(0)
	return numbers(names)
}

func numbers(words []string) []int {
	var found []int
	for _, word := range words {
		if number, err := strconv.Atoi(word); err == nil {
			found = append(found, number)
		}
	}
	return found
}
