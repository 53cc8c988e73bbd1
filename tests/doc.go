// Package tests runs the programs in build/bin as a user would, each test in a
// home folder of its own. `go run ./build test` builds them first.
package tests
