package proc

import "golang.org/x/sys/unix"

// members lists the live processes.
func members(root int) []member {
	const zombie = 5 // SZOMB
	all, _ := unix.SysctlKinfoProcSlice("kern.proc.all")
	var live []member
	for i := range all {
		if pid := int(all[i].Proc.P_pid); pid != 0 && all[i].Proc.P_stat != zombie {
			session, _ := unix.Getsid(pid)
			live = append(live, member{pid: pid, parent: int(all[i].Eproc.Ppid), inSession: session == root})
		}
	}
	return live
}
