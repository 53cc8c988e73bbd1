// Package portable runs the built core from end to end, in ways that mean the
// same on Linux, macOS and Windows. The tests in the folder above need Linux.
package portable
