// The input is a byte of options, and then an EXIF block, IPTC datasets, or an XMP packet and its
// extension separated by a form feed. The selected EXIF fits, and the selected XMP is well-formed.
#include "fuzzing.h"
#include "metadata/xmp.h"
#include "metadata/xmp_split.h"

static weft_metadata parse_input(weft_arena *arena, weft_bytes input) {
    if (input.data[0] == 'I' || input.data[0] == 'M')
        return (weft_metadata){.exif = input};
    if (input.data[0] == 0x1C)
        return (weft_metadata){.iptc = input};
    weft_bytes packet = weft_bytes_split(&input, '\f');
    return (weft_metadata){.xmp = weft_xmp_decode(arena, packet),
                           .extended_xmp = weft_xmp_decode(arena, input)};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    if (size < 2)
        return 0;
    weft_arena arena = {};
    weft_metadata source = parse_input(&arena, (weft_bytes){data + 1, size - 1});
    source.is_color_converted = data[0] & 0x80;
    weft_loss_list losses = {};
    const weft_metadata_capabilities capabilities = {
        .media_type = "image/jpeg", .max_exif_size = 1200, .has_iptc = true};
    weft_encode_options options = {.format = WEFT_FILE_JPEG,
                                   .metadata =
                                       data[0] & 0x40 ? WEFT_METADATA_ALL : WEFT_METADATA_SAFE};
    const weft_metadata_target target = {
        .options = &options,
        .capabilities = &capabilities,
        .shape = &(weft_pixels){.width = 150,
                                .height = 80,
                                .format = {.order = WEFT_ORDER_RGB, .sample = WEFT_UNORM8}},
        .source_format = data[0] & 0x20 ? WEFT_FILE_JPEG : WEFT_FILE_PNG,
        .source_size = {400, 200},
        .source_orientation = 1 + data[0] % 8,
        .geometry = {.kind = data[0] & 0x10 ? WEFT_GEOMETRY_AFFINE : WEFT_GEOMETRY_UNKNOWN,
                     .matrix = {{{0.5, 0, -10}, {0, 0.5, -5}, {0, 0, 1}}}},
        .losses = &losses,
    };
    fuzz_require(weft_xmp_get_orientation(&arena, &source) <= 8);
    weft_metadata output = weft_metadata_select(&arena, &source, &target);
    fuzz_require(!arena.failed && output.exif.size <= capabilities.max_exif_size);

    weft_xmp_packets packets = weft_xmp_split(&arena, output.xmp, 1024);
    fuzz_require(!packets.standard || strlen(packets.standard) <= 1024);
    output.xmp = packets.standard;
    output.extended_xmp = packets.extension;
    weft_xmp_tree tree;
    losses.count = 0;
    weft_xmp_tree_parse(&tree, &arena, &output, &losses);
    fuzz_require(losses.count == 0);
    weft_arena_free(&arena);
    return 0;
}
