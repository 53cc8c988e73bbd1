package gate

import (
	"slices"
	"sync"

	"osagent/backend/internal/sandbox"
)

// Rights is what a chat's tools may reach at this moment. The gate alone changes it.
type Rights struct {
	mutex   sync.Mutex
	lasting sandbox.Policy
	// lent has what the calls now running were allowed for themselves.
	lent []*loan
}

// loan is what one call may reach beyond the chat's sandbox.
type loan struct {
	off, network                 bool
	writable, readable, approved []string
}

func (l *loan) widen(policy sandbox.Policy) sandbox.Policy {
	policy.Off, policy.Network = policy.Off || l.off, policy.Network || l.network
	policy.Writable = append(slices.Clip(policy.Writable), l.writable...)
	policy.Readable = append(slices.Clip(policy.Readable), l.readable...)
	policy.Approved = append(slices.Clip(policy.Approved), l.approved...)
	return policy
}

// Current returns the policy to apply, and whether it is wider than the chat's for one call only.
func (r *Rights) Current() (policy sandbox.Policy, passing bool) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	policy = r.lasting
	for _, loan := range r.lent {
		policy = loan.widen(policy)
		passing = passing || loan.off || loan.network || len(loan.writable)+len(loan.readable)+len(loan.approved) > 0
	}
	return policy, passing
}

func (r *Rights) set(lasting sandbox.Policy) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.lasting = lasting
}

func (r *Rights) lend(lent *loan) (takeBack func()) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	r.lent = append(r.lent, lent)
	return func() {
		r.mutex.Lock()
		defer r.mutex.Unlock()
		r.lent = slices.DeleteFunc(r.lent, func(other *loan) bool { return other == lent })
	}
}
