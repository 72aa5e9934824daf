#include "batch/file_hash.h"

#include <fcntl.h>
#include <sys/param.h>
#include <unistd.h>
#include <xxhash.h>

static constexpr size_t HASH_BLOCK_SIZE = 1 << 16;

uint64_t weft_hash_bytes(uint64_t seed, const void *bytes, size_t size) {
    return XXH3_64bits_withSeed(bytes, size, seed);
}

uint64_t weft_hash_output_settings(uint64_t seed, int from, const weft_encode_options *options) {
    int fields[] = {from,
                    options->format,
                    options->quality,
                    options->depth,
                    options->effort,
                    options->metadata,
                    options->subsampling,
                    options->progressive,
                    options->optimize,
                    options->lossless,
                    options->has_background};
    uint64_t hash = weft_hash_bytes(seed, fields, sizeof fields);
    return weft_hash_bytes(hash, options->background, sizeof options->background);
}

bool weft_hash_content(weft_input input, weft_hash_coverage coverage, uint64_t *hash) {
    bool is_sampled = coverage == WEFT_HASH_SAMPLE && input.size > WEFT_HASH_SAMPLE_SIZE;
    size_t block_count =
        howmany(is_sampled ? (size_t)WEFT_HASH_SAMPLE_SIZE : input.size, HASH_BLOCK_SIZE);
    *hash = is_sampled ? input.size : 0;
    for (size_t i = 0; i < block_count; i++) {
        char block[HASH_BLOCK_SIZE];
        size_t offset = is_sampled ? (input.size - HASH_BLOCK_SIZE) * i / (block_count - 1)
                                   : i * HASH_BLOCK_SIZE;
        size_t size = MIN(HASH_BLOCK_SIZE, input.size - offset);
        if (!input.data && pread(input.fd, block, size, (off_t)offset) != (ssize_t)size)
            return false;
        *hash =
            weft_hash_bytes(*hash, input.data ? (const char *)input.data + offset : block, size);
    }
    return true;
}

bool weft_hash_file(const char *path, weft_hash_coverage coverage, uint64_t *hash) {
    struct stat info;
    int fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (fd < 0)
        return false;
    bool is_hashed =
        fstat(fd, &info) == 0 &&
        weft_hash_content((weft_input){.fd = fd, .size = info.st_size}, coverage, hash);
    close(fd);
    return is_hashed;
}
