#include <stdlib.h>
#include <weft/status.h>

const char *weft_version(void) {
    return WEFT_VERSION;
}

void weft_free(void *memory) {
    free(memory);
}
