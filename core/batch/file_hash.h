// Hashes of names, settings and file contents. They are stored on disk, so their values must not
// change.
#pragma once

#include "base/paths.h"
#include "base/reader.h"

#include <weft/codec.h>

uint64_t weft_hash_bytes(uint64_t seed, const void *bytes, size_t size);

// Hashes a list of integers.
#define weft_hash_integers(seed, ...)                                                              \
    weft_hash_bytes((seed), (uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__}))

static inline uint64_t weft_hash_string(uint64_t seed, const char *string) {
    return weft_hash_bytes(seed, string, strlen(string));
}

// Identifies a file or directory under any of its paths. On FAT, the value is stable only while
// the kernel caches the inode.
static inline uint64_t weft_hash_inode(const struct stat *info) {
    return weft_hash_integers(0, info->st_dev, info->st_ino);
}

// Hashes an output of a graph: the node that it takes, and its encoder options.
uint64_t weft_hash_output_settings(uint64_t seed, int from, const weft_encode_options *options);

typedef enum weft_hash_coverage : uint8_t {
    WEFT_HASH_ALL,
    WEFT_HASH_SAMPLE, // evenly spaced blocks of at most WEFT_HASH_SAMPLE_SIZE bytes in total
} weft_hash_coverage;

constexpr int64_t WEFT_HASH_SAMPLE_SIZE = 1 << 20;

// Each returns false if the content cannot be read.
bool weft_hash_content(weft_input input, weft_hash_coverage coverage, uint64_t *hash);
bool weft_hash_file(const char *path, weft_hash_coverage coverage, uint64_t *hash);
