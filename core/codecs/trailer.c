#include "codecs/trailer.h"

#include "codecs/file_type.h"

#include <inttypes.h>

bool weft_bytes_are_padding(weft_bytes bytes) {
    for (size_t i = 0; i < bytes.size; i++) {
        uint8_t byte = bytes.data[i];
        if (byte != 0x00 && byte != 0xFF && byte != ' ' && byte != '\r' && byte != '\n')
            return false;
    }
    return true;
}

bool weft_is_padding(weft_reader *file, uint64_t offset, uint64_t end) {
    while (offset < end) {
        weft_bytes window = weft_reader_peek(file, offset, end - offset);
        if (!window.size || !weft_bytes_are_padding(window))
            return false;
        offset += window.size;
    }
    return true;
}

void weft_record_trailer(weft_loss_list *losses, weft_reader *file, uint64_t offset, uint64_t end,
                         const char *terminator) {
    if (weft_is_padding(file, offset, end))
        return;
    uint8_t header[WEFT_SIGNATURE_SIZE];
    size_t size = weft_reader_copy(file, offset, header, sizeof header);
    const char *content = weft_detect_file_type(header, size).name ? "an image of "
                          : memmem(header, size, "ftyp", 4)        ? "a video of "
                                                                   : "";
    weft_loss_list_add(losses, WEFT_LOSS_CONTENT, "%s%" PRIu64 " bytes after %s", content,
                       end - offset, terminator);
}

weft_printable_name weft_get_printable_name(weft_bytes bytes) {
    weft_printable_name name = {};
    for (size_t i = 0; i < bytes.size && i + 1 < sizeof name.text; i++) {
        if (bytes.data[i] < ' ' || bytes.data[i] > '~')
            break;
        name.text[i] = (char)bytes.data[i];
    }
    return name;
}
