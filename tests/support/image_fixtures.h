// Test images, and their encoding and decoding with weft. Results live until the program ends.
#pragma once

#include "base/samples.h"
#include "codecs/encoder.h"
#include "metadata/metadata.h"
#include "support/testing.h"

weft_arena *get_fixture_arena(void);
weft_bytes load_fixture(const char *path);

weft_pixels create_blank_image(int width, int height, int channel_count, weft_sample sample);
weft_pixels create_noise_image(int width, int height, int channel_count, weft_sample sample);
weft_pixels create_gradient_image(int width, int height, int channel_count); // 8 bits
weft_pixels create_flat_image(int width, int height, int channel_count,
                              const int *values); // 8 bits

// One integer sample.
int get_sample(weft_pixels image, int x, int y, int channel);

// Every integer sample is within `tolerance`, or every float equal.
void assert_images_close(weft_pixels actual, weft_pixels expected, int tolerance);

typedef struct decoded_image {
    weft_image_info info; // its metadata is a copy
    weft_pixels pixels;
    weft_loss_list losses;
} decoded_image;

// Reads in bands of uneven height.
weft_status try_decode_image(weft_input input, const weft_decode_options *options,
                             decoded_image *result, weft_error *error);
decoded_image decode_image(weft_bytes file);
weft_pixels decode_first_frame(weft_bytes file);

static inline weft_input make_memory_input(weft_bytes file) {
    return (weft_input){.data = file.data, .size = file.size};
}

// Decoding fails with this status, and a message that contains `cause`.
void assert_decode_fails(weft_bytes file, weft_status status, const char *cause);

// Writes in bands of uneven height. `source` may be nullptr.
weft_status try_encode_image(weft_output output, weft_pixels image, weft_encode_options options,
                             const weft_image_info *source, weft_error *error);
weft_bytes encode_image(weft_pixels image, weft_encode_options options,
                        const weft_image_info *source);

// Decodes and encodes again; the new format must take the same pixels.
weft_bytes reencode_image(weft_bytes file, weft_encode_options options);

bool contains_bytes(weft_bytes file, weft_bytes part);
#define contains_text(file, buffer) contains_bytes((file), weft_bytes_from_string(buffer))

#define for_each_format(format)                                                                    \
    for (weft_file_format format = WEFT_FILE_PNG; (format) <= WEFT_FILE_TIFF; (format)++)
