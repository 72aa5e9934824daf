// Which explicit options permit which losses in a replacement.
#include "support/testing.h"
#include "transcode/loss_policy.h"

static void each_option_permits_only_its_own_kind(void **) {
    constexpr int NO_KIND = -1;
    static const struct {
        int permitted_kind;
        weft_encode_options encode;
        weft_decode_options decode;
    } cases[] = {
        {.permitted_kind = NO_KIND},
        {NO_KIND, .encode.metadata = WEFT_METADATA_ALL},
        {NO_KIND, .encode.lossless = WEFT_SWITCH_ON},
        {WEFT_LOSS_METADATA, .encode.metadata = WEFT_METADATA_SAFE},
        {WEFT_LOSS_METADATA, .encode.metadata = WEFT_METADATA_NONE},
        {WEFT_LOSS_DEPTH, .encode.depth = 8},
        {WEFT_LOSS_QUALITY, .encode.quality = 90},
        {WEFT_LOSS_QUALITY, .encode.subsampling = WEFT_SUBSAMPLING_420},
        {WEFT_LOSS_QUALITY, .encode.lossless = WEFT_SWITCH_OFF},
        {WEFT_LOSS_FRAMES, .decode.first_frame = true},
        {WEFT_LOSS_ALPHA, .encode.has_background = true},
    };
    for (int i = 0; i < WEFT_ARRAY_LENGTH(cases); i++)
        for (int kind = WEFT_LOSS_CONTENT; kind <= WEFT_LOSS_ALPHA; kind++) {
            weft_loss_list losses = {};
            weft_error error;
            weft_loss_list_add(&losses, (weft_loss_kind)kind, "a depth map");
            weft_status status =
                weft_check_replacement_losses(&losses, &cases[i].encode, &cases[i].decode, &error);
            assert_int_equal(status, kind == cases[i].permitted_kind ? WEFT_OK : WEFT_ERROR_IMAGE);
            if (status != WEFT_OK)
                assert_contains(error.message, "would lose a depth map");
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(each_option_permits_only_its_own_kind)};
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
