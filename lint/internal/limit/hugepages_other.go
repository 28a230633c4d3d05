//go:build !linux

package limit

// UseHugePages does nothing on this system.
func UseHugePages(int) {}
