// Package proc starts child processes that cannot outlive us, and the few that must.
package proc

import (
	"os/exec"
	"runtime"
	"sync"
)

// Tree is a child with all its descendants. It is killed when the child exits,
// on Kill, and when this process ends in any way.
type Tree struct {
	cmd    *exec.Cmd
	tether tether
	done   chan struct{}
}

// tether is the system's hold on a tree.
type tether struct {
	kill  func()
	count func() int
}

// Start runs cmd as a Tree. Its standard streams must be files or nil. Set
// contained if its descendants are sure to die with it, which makes Kill quicker.
func Start(cmd *exec.Cmd, contained bool) (*Tree, error) {
	tree := &Tree{cmd: cmd, done: make(chan struct{})}
	started := make(chan error)
	go func() {
		// Linux sends a parent-death signal, which bubblewrap asks for, when the
		// starting thread ends. So this one is kept for as long as the child lives.
		runtime.LockOSThread()
		defer runtime.UnlockOSThread()
		held, err := startTethered(cmd, contained)
		tree.tether = tether{kill: sync.OnceFunc(held.kill), count: held.count}
		started <- err
		if err == nil {
			_ = cmd.Wait() // ExitCode has the outcome
			tree.tether.kill()
			close(tree.done)
		}
	}()
	if err := <-started; err != nil {
		return nil, err
	}
	return tree, nil
}

// PID is the child's process id.
func (t *Tree) PID() int { return t.cmd.Process.Pid }

// Done is closed once the child has exited and its descendants have been killed.
func (t *Tree) Done() <-chan struct{} { return t.done }

// Exited reports whether Done is closed.
func (t *Tree) Exited() bool {
	select {
	case <-t.done:
		return true
	default:
		return false
	}
}

// Count returns how many of the tree's processes are alive: the child, its
// descendants and, on Unix, what else is in its session. A sandbox has processes
// of its own, so compare with the count while the child is idle.
func (t *Tree) Count() int {
	if t.Exited() {
		return 0
	}
	return t.tether.count()
}

// Kill ends the tree and waits for the child.
func (t *Tree) Kill() {
	t.tether.kill()
	<-t.done
}

// ExitCode waits for the child. As in a shell, a signal gives 128 plus its number.
func (t *Tree) ExitCode() int {
	<-t.done
	return exitCode(t.cmd.ProcessState)
}

// StartDetached runs cmd apart from our terminal and our lifetime. The channel
// is closed if it exits while we still run.
func StartDetached(cmd *exec.Cmd) (<-chan struct{}, error) {
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	exited := make(chan struct{})
	go func() {
		_ = cmd.Wait()
		close(exited)
	}()
	return exited, nil
}
