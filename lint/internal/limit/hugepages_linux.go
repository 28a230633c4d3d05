package limit

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// UseHugePages has the first part of the heap mapped in huge pages, where the system gives them on request. A short run
// otherwise spends a fifth of its time on page faults. The block is never touched: the heap grows into it once it is free.
func UseHugePages(size int) {
	_ = unix.Madvise(make([]byte, size), unix.MADV_HUGEPAGE) // It is only advice.
	runtime.GC()
}
