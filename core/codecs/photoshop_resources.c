#include "codecs/photoshop_resources.h"

#include "codecs/trailer.h"

enum {
    WORKING_PATH = 0x0401,
    IPTC_RECORDS = 0x0404,
    BGR_THUMBNAIL = 0x0409,
    THUMBNAIL = 0x040C,
    IPTC_DIGEST = 0x0425,
    FIRST_PATH = 0x07D0,
    CLIPPING_PATH_NAME = 0x0BB7, // follows the last path
};

// Removes one resource from `data`: a signature, an id, a counted name, a size and the contents.
// The name and the contents are padded to even sizes.
static bool consume_resource(weft_bytes *data, uint32_t *id, weft_bytes *contents) {
    weft_bytes rest = *data;
    if (!weft_bytes_consume_prefix(&rest, WEFT_LITERAL("8BIM")) || rest.size < 3)
        return false;
    *id = weft_load_big_endian(rest.data, 2);
    rest = weft_bytes_drop_front(rest, 2 + weft_round_up(1 + rest.data[2], 2));
    if (rest.size < 4)
        return false;
    size_t size = weft_load_big_endian(rest.data, 4);
    if (size > rest.size - 4)
        return false;
    *contents = (weft_bytes){rest.data + 4, size};
    *data = weft_bytes_drop_front(rest, 4 + size + size % 2);
    return true;
}

weft_photoshop_resources weft_photoshop_parse_resources(weft_bytes data, weft_loss_list *losses) {
    weft_photoshop_resources resources = {};
    int other_count = 0;
    uint32_t id;
    weft_bytes contents;
    for (weft_bytes start = data; consume_resource(&data, &id, &contents); start = data) {
        if (id == IPTC_RECORDS && !resources.iptc.size)
            resources.iptc = contents;
        else if (id == IPTC_DIGEST)
            resources.digest_resource = (weft_bytes){start.data, start.size - data.size};
        else if (id == WORKING_PATH || (id >= FIRST_PATH && id <= CLIPPING_PATH_NAME))
            weft_loss_list_add(losses, WEFT_LOSS_CONTENT, "Photoshop paths");
        else if (id != THUMBNAIL && id != BGR_THUMBNAIL)
            other_count++;
    }
    if (other_count)
        weft_loss_list_add(losses, WEFT_LOSS_METADATA,
                           "%d Photoshop resource%s other than IPTC and previews", other_count,
                           other_count == 1 ? "" : "s");
    weft_reader remainder = weft_reader_from_bytes(data);
    weft_record_trailer(losses, &remainder, 0, data.size, "the Photoshop resources");
    return resources;
}
