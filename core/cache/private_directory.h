// A directory for caches when the user's cache directory cannot be written.
#pragma once

#include <limits.h>

// Finds or creates the directory `name`-UID under $TMPDIR, /tmp or /var/tmp. One that another user
// owns or can enter is rejected, since it may hold native code. False if there is none.
bool weft_private_directory_create(const char *name, char path[PATH_MAX]);
