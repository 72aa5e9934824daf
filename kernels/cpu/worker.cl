// CPU workers, which execute the schedule table of cpu_schedule.h, and their access to buffers.
#include "cpu_schedule.h"

typedef struct {
    global const int *schedule_table;
    global const weft_cpu_schedule_header *header;
    volatile global int *tile_counter;
    global float *scratch;
    global uchar *bounce_buffer; // for 16 pixels that cannot be accessed in place
    global const weft_cpu_step *first_step, *last_step;
    global const weft_span *spans;
} worker;

INLINE worker start_worker(global const int *schedule_table, global float *scratch) {
    global const weft_cpu_schedule_header *header =
        (global const weft_cpu_schedule_header *)schedule_table;
    global float *worker_scratch = scratch + WEFT_SCRATCH_HEADER_SIZE / sizeof(float) +
                                   get_group_id(0) * header->scratch_floats;
    return (worker){schedule_table, header, (volatile global int *)scratch, worker_scratch,
                    (global uchar *)worker_scratch};
}

// Claims the next tile. Returns false if none remains.
INLINE bool claim_next_tile(worker *self, int pass_count) {
    int tile = atomic_inc(self->tile_counter);
    if (tile >= self->header->tile_count) {
        // The last worker to finish resets the counter for the next launch.
        if (tile == self->header->tile_count + get_num_groups(0) - 1)
            atomic_xchg(self->tile_counter, 0);
        return false;
    }
    global const int *band =
        self->schedule_table + self->header->bands + tile / self->header->column_count;
    self->first_step = (global const weft_cpu_step *)(self->schedule_table + band[0]);
    self->last_step = (global const weft_cpu_step *)(self->schedule_table + band[1]) - 1;
    self->spans = (global const weft_span *)(self->schedule_table + self->header->columns) +
                  tile % self->header->column_count * pass_count;
    return true;
}

// An input buffer. Vector loads may overread into the next row but not past the buffer's end, so
// addresses from `limit` on are redirected to a padded copy.
typedef struct {
    buffer image;
    global const uchar *limit, *copy;
} reader;

INLINE reader open_reader(const worker *self, buffer image, int buffer_index) {
    global uchar *copy = self->bounce_buffer + (buffer_index + 1) * WEFT_BOUNCE_SIZE;
    int count =
        image.end - image.start < WEFT_BOUNCE_SIZE ? image.end - image.start : WEFT_BOUNCE_SIZE;
    copy_bytes(copy, image.end - count, count);
    return (reader){image, image.end - count, copy};
}

INLINE global const uchar *get_readable_address(reader source, global const uchar *address) {
    return address < source.limit ? address : source.copy + (address - source.limit);
}

INLINE void prefetch_pixels(global const uchar *address, int pixel_size) {
    UNROLLED
    for (int line = 0; line < LANES * pixel_size; line += 64)
        PREFETCH(address + line);
}

// The address of the 16 pixels at (x, y). Prefetches those `prefetch_offset` bytes further on.
INLINE global const uchar *get_load_address(reader source, int x, int y, int pixel_size,
                                            long prefetch_offset) {
    global const uchar *address = get_pixel_address(source.image, x, y, pixel_size);
    prefetch_pixels(address + prefetch_offset, pixel_size);
    return get_readable_address(source, address);
}

// As get_load_address, for a vertical resampling that reads several vectors from `left` on in each
// of `taps` rows. With few rows it is bound by memory latency, and with many by the cache, whose
// hardware prefetcher cannot track that many streams.
INLINE global const uchar *get_tap_address(reader source, int left, int x, int y, int pixel_size,
                                           int taps) {
    long prefetch_offset = taps < 24 ? (long)taps * source.image.stride : 256;
    prefetch_pixels(get_pixel_address(source.image, x, y, pixel_size) + prefetch_offset,
                    pixel_size);
    return get_readable_address(source, get_pixel_address(source.image, left, y, pixel_size)) +
           (x - left) * pixel_size;
}

// The address at which to store 16 pixels. A partial last vector goes to the bounce buffer, from
// which finish_row copies it.
INLINE global uchar *get_store_address(const worker *self, buffer image, weft_span columns, int x,
                                       int y, int pixel_size) {
    global uchar *address = get_pixel_address(image, x, y, pixel_size);
    prefetch_pixels(address + 2 * image.stride, pixel_size);
    return x + LANES <= columns.end ? address : self->bounce_buffer;
}

INLINE void finish_row(const worker *self, buffer image, weft_span columns, int y, int pixel_size) {
    if (columns.end % LANES)
        copy_bytes(get_pixel_address(image, columns.end & -LANES, y, pixel_size),
                   self->bounce_buffer, columns.end % LANES * pixel_size);
}
