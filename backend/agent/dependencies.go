package agent

import "context"

type dependencyKey[Dependencies any] struct{}

// WithDependencies returns a context that carries a value to the tools and hooks of the turns
// run with it. It can carry one value of each type.
func WithDependencies[Dependencies any](ctx context.Context, value Dependencies) context.Context {
	return context.WithValue(ctx, dependencyKey[Dependencies]{}, value)
}

// DependenciesOf returns the value of a type that WithDependencies was given, if it was.
func DependenciesOf[Dependencies any](ctx context.Context) (Dependencies, bool) {
	value, given := ctx.Value(dependencyKey[Dependencies]{}).(Dependencies)
	return value, given
}
