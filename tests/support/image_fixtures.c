#include "support/image_fixtures.h"

#include "support/files.h"

#include <stdlib.h>

weft_arena *get_fixture_arena(void) {
    static weft_arena arena;
    return &arena;
}

weft_pixels create_blank_image(int width, int height, int channel_count, weft_sample sample) {
    weft_pixels image = {nullptr, 0, width, height,
                         weft_make_canonical_format(channel_count, sample)};
    image.data = weft_arena_alloc(get_fixture_arena(), height, weft_pixels_get_row_size(&image));
    assert_non_null(image.data);
    return image;
}

weft_pixels create_noise_image(int width, int height, int channel_count, weft_sample sample) {
    weft_pixels image = create_blank_image(width, height, channel_count, sample);
    uint64_t seed = (uint64_t)width * height + channel_count;
    for (size_t i = 0; i < (size_t)width * height * channel_count; i++) {
        uint32_t value = next_random(&seed);
        if (sample == WEFT_FLOAT)
            ((float *)image.data)[i] = (float)(value % 3000) / 1000 - 1;
        else
            weft_sample_set(image.data, i, sample == WEFT_UNORM8 ? 1 : 2, value);
    }
    return image;
}

weft_pixels create_gradient_image(int width, int height, int channel_count) {
    weft_pixels image = create_blank_image(width, height, channel_count, WEFT_UNORM8);
    uint8_t *sample = image.data;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            for (int c = 0; c < channel_count; c++)
                *sample++ =
                    (uint8_t)(40 + 20 * c + 60 * x / width + (c % 2 ? 80 : 30) * y / height);
    return image;
}

weft_pixels create_flat_image(int width, int height, int channel_count, const int *values) {
    weft_pixels image = create_blank_image(width, height, channel_count, WEFT_UNORM8);
    for (int i = 0; i < width * height * channel_count; i++)
        weft_sample_set(image.data, i, 1, values[i % channel_count]);
    return image;
}

int get_sample(weft_pixels image, int x, int y, int channel) {
    return (int)weft_sample_get(weft_pixels_get_row(&image, y), x * image.format.order + channel,
                                image.format.sample == WEFT_UNORM8 ? 1 : 2);
}

void assert_images_close(weft_pixels actual, weft_pixels expected, int tolerance) {
    assert_int_equal(actual.width, expected.width);
    assert_int_equal(actual.height, expected.height);
    assert_int_equal(actual.format.order, expected.format.order);
    assert_int_equal(actual.format.sample, expected.format.sample);
    int channel_count = (int)actual.format.order;
    for (int y = 0; y < actual.height; y++) {
        if (memcmp(weft_pixels_get_row(&actual, y), weft_pixels_get_row(&expected, y),
                   weft_pixels_get_row_size(&actual)) == 0)
            continue;
        assert_int_not_equal(actual.format.sample, WEFT_FLOAT);
        for (int i = 0; i < actual.width * channel_count; i++) {
            int actual_value = get_sample(actual, 0, y, i),
                expected_value = get_sample(expected, 0, y, i);
            if (abs(actual_value - expected_value) > tolerance)
                fail_msg("channel %d at (%d, %d) is %d, not %d", i % channel_count,
                         i / channel_count, y, actual_value, expected_value);
        }
    }
}

// The band at `*top`, which moves past it.
static weft_pixels take_next_band(weft_pixels image, int *top) {
    image.data = weft_pixels_get_row(&image, *top);
    image.height = weft_min(*top + 1 + *top % 2, image.height - *top);
    *top += image.height;
    return image;
}

weft_status try_decode_image(weft_input input, const weft_decode_options *options,
                             decoded_image *result, weft_error *error) {
    weft_decoder *decoder;
    *result = (decoded_image){0};
    weft_status status = weft_decoder_open(input, options, &decoder, error);
    if (status != WEFT_OK)
        return status;
    weft_image_info info = *weft_decoder_get_info(decoder);
    weft_metadata metadata = weft_metadata_copy(get_fixture_arena(), info.metadata);
    info.metadata = weft_arena_copy(get_fixture_arena(), &metadata, 1, sizeof metadata);
    *result =
        (decoded_image){.info = info,
                        .pixels = create_blank_image(info.width, info.height,
                                                     (int)info.format.order, info.format.sample)};
    for (int top = 0; status == WEFT_OK && top < result->pixels.height;) {
        weft_pixels band = take_next_band(result->pixels, &top);
        status = weft_decoder_read(decoder, &band, error);
    }
    result->losses = *weft_decoder_get_losses(decoder);
    weft_decoder_close(decoder);
    return status;
}

decoded_image decode_image(weft_bytes file) {
    decoded_image result;
    weft_error error;
    assert_ok(try_decode_image(make_memory_input(file), nullptr, &result, &error), error);
    return result;
}

void assert_decode_fails(weft_bytes file, weft_status status, const char *cause) {
    decoded_image result;
    weft_error error = {0};
    weft_status actual = try_decode_image(make_memory_input(file), nullptr, &result, &error);
    assert_contains(error.message, cause);
    assert_int_equal(actual, status);
}

weft_status try_encode_image(weft_output output, weft_pixels image, weft_encode_options options,
                             const weft_image_info *source, weft_error *error) {
    weft_encoder *encoder;
    weft_status status = weft_encoder_open(output, &options, source, &image, &encoder, error);
    for (int top = 0; status == WEFT_OK && top < image.height;) {
        weft_pixels band = take_next_band(image, &top);
        status = weft_encoder_write(encoder, &band, error);
    }
    if (status == WEFT_OK)
        status = weft_encoder_finish(encoder, error);
    weft_encoder_close(encoder);
    return status;
}

weft_bytes encode_image(weft_pixels image, weft_encode_options options,
                        const weft_image_info *source) {
    weft_string_buffer file = {0};
    weft_error error;
    assert_ok(try_encode_image((weft_output){.memory = &file}, image, options, source, &error),
              error);
    return weft_bytes_from_string_buffer(get_fixture_arena(), &file);
}

weft_bytes reencode_image(weft_bytes file, weft_encode_options options) {
    decoded_image source = decode_image(file);
    return encode_image(source.pixels, options, &source.info);
}

bool contains_bytes(weft_bytes file, weft_bytes part) {
    return file.size && memmem(file.data, file.size, part.data, part.size);
}

weft_pixels decode_first_frame(weft_bytes file) {
    weft_decode_options options = {.first_frame = true};
    decoded_image result;
    weft_error error;
    assert_ok(try_decode_image(make_memory_input(file), &options, &result, &error), error);
    return result.pixels;
}

weft_bytes load_fixture(const char *path) {
    weft_string_buffer buffer = {0};
    buffer.data = file_read(path, &buffer.length);
    return weft_bytes_from_string_buffer(get_fixture_arena(), &buffer);
}
