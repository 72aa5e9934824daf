// The state of a transcoder, for the files that plan and run it.
#pragma once

#include "codecs/jpeg/jpeg_coded_data.h"
#include "transcode/memory_plan.h"
#include "transcode/reduced_source.h"
#include "transcode/scan_sink.h"
#include "transcode/transcoder.h"

typedef enum weft_input_form : uint8_t {
    WEFT_INPUT_ROWS,    // interleaved, from the decoder or from memory
    WEFT_INPUT_PLANES,  // from the decoder
    WEFT_INPUT_SCAN,    // a JPEG's, which kernels decode into planes band by band
    WEFT_INPUT_REDUCED, // a JPEG's planes at a reduced scale, which kernels decode beforehand
    WEFT_INPUT_BLOCKS,  // a JPEG's coefficients, which go to the outputs with no kernel
} weft_input_form;

struct weft_transcoder {
    weft_job_progress progress; // which points to the job
    weft_arena arena;
    int output_count;

    // The input: `decoder_source` if it is encoded, and otherwise `input_view`.
    weft_decoder_source decoder_source;
    weft_image_view input_view;
    const weft_image_info *const *source_info; // where the info of the input's file, or nullptr, is
    weft_request request;
    weft_input_form input_form;
    weft_jpeg_source jpeg_source; // its coding has no components unless kernels or blocks apply
    weft_reduced_source reduced_source;

    // One of each for every output: `encoder_sinks` if they are encoded, or else `output_views`.
    weft_output_description *outputs;
    weft_encoder_sink *encoder_sinks;
    weft_scan_sink *scan_sinks;
    weft_jpeg_block_transform *block_transforms;
    weft_image_view *output_views;
    weft_band_sink *band_sinks;

    bool needs_kernels; // otherwise the rows go straight from the input to the output
    weft_band_loop loop;
    weft_memory_plan memory_plan;
    weft_memory_need need; // of any form that the input may take
};

// Opens the input, and describes it in `request`. Needs no device.
weft_status weft_transcoder_read_header(weft_transcoder *transcoder, weft_error *error);

// Prepares `loop.runner` for an input of this form, and sets `input_form`, `outputs`, `loop` and
// `memory_plan`. For WEFT_INPUT_REDUCED, `reduced_source` must be proposed.
weft_status weft_transcoder_plan(weft_transcoder *transcoder, weft_input_form form,
                                 weft_error *error);

// Plans the fastest form that is possible, and sets `need`.
weft_status weft_transcoder_select_input(weft_transcoder *transcoder, weft_error *error);

// For WEFT_INPUT_REDUCED: decodes the planes, or plans another form if their error is too large.
weft_status weft_transcoder_decode_reduced(weft_transcoder *transcoder, weft_error *error);

// For WEFT_INPUT_BLOCKS: reads the input, and leaves the encoders ready to be finished.
weft_status weft_transcoder_copy_blocks(weft_transcoder *transcoder, weft_error *error);

// Connects `loop` to the input and the outputs as they are now described.
void weft_transcoder_connect_loop(weft_transcoder *transcoder);
