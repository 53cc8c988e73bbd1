// Package ears hears that something has changed in a folder, which is a reason to look at it.
// A caller adds each folder before it lists it, and says which is the top one.
package ears

// Filter says whether a change matters, given the file's name and whether it was only written to.
// It is asked only where the system names the file.
type Filter func(name string, written bool) bool
