// Makes `flock` behave as it does over NFS, for a test to preload. It becomes a lock on all of a file's bytes, which
// collides with SQLite's own locks, as it also does on macOS. A folder cannot be locked in this way.

#define _GNU_SOURCE
#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>

int flock(int file, int operation) {
    short kind = operation & LOCK_EX ? F_WRLCK : operation & LOCK_SH ? F_RDLCK : F_UNLCK;
    struct flock all_bytes = {.l_type = kind, .l_whence = SEEK_SET};
    int result = fcntl(file, operation & LOCK_NB ? F_OFD_SETLK : F_OFD_SETLKW, &all_bytes);
    if (result < 0 && errno == EACCES) {
        errno = EWOULDBLOCK;
    }
    return result;
}
