// The input is an entry's file, and then a binary to store and a change to make to its entry. Only
// the bytes that were stored ever come back.
#include "cache/entry.h"
#include "fuzzing.h"

enum { HEADER_SIZE = sizeof(weft_cache_entry_header) };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    weft_cache_key key = weft_cache_key_compute((const char *[]){"key"}, 1);
    if (weft_cache_entry_is_valid(data, size, key)) {
        weft_cache_entry_header header;
        memcpy(&header, data, HEADER_SIZE);
        fuzz_require(header.length == size - HEADER_SIZE &&
                     memcmp(&header.key, &key, sizeof key) == 0);
    }
    if (size < 3)
        return 0;
    uint8_t *entry = malloc(HEADER_SIZE + size);
    fuzz_require(entry);
    weft_cache_entry_header header = weft_cache_entry_create_header(key, data, size);
    memcpy(entry, &header, HEADER_SIZE);
    memcpy(entry + HEADER_SIZE, data, size);
    fuzz_require(weft_cache_entry_is_valid(entry, HEADER_SIZE + size, key));
    size_t offset = (size_t)(data[0] << 8 | data[1]) % (HEADER_SIZE + size);
    fuzz_require(!weft_cache_entry_is_valid(entry, offset, key));
    entry[offset] ^= data[2];
    fuzz_require(weft_cache_entry_is_valid(entry, HEADER_SIZE + size, key) == (data[2] == 0));
    free(entry);
    return 0;
}
