#include "cache/private_directory.h"

#include "base/common.h"
#include "base/options.h"

#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static bool create_in_parent(const char *parent, const char *name, char path[PATH_MAX]) {
    if (!parent || snprintf(path, PATH_MAX, "%s/%s-%u", parent, name, geteuid()) >= PATH_MAX)
        return false;
    (void)mkdir(path, 0700);
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
           (status.st_mode & 0777) == 0700 && access(path, W_OK) == 0;
}

bool weft_private_directory_create(const char *name, char path[PATH_MAX]) {
    const char *parents[] = {weft_getenv_nonempty("TMPDIR"), "/tmp", "/var/tmp"};
    for (int i = 0; i < WEFT_ARRAY_LENGTH(parents); i++)
        if (create_in_parent(parents[i], name, path))
            return true;
    return false;
}
