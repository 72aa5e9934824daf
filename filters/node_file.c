#include "filters.h"

#include "graph/named_file.h"

#include <xxhash.h>

static weft_status read_and_parse(weft_node *node, size_t max_size, weft_file_parser *parse,
                                  weft_string_buffer *buffer, weft_arena *arena,
                                  weft_error *error) {
    const weft_value *file = weft_node_get_value(node, "file");
    weft_bytes contents = file->embedded;
    if (!contents.data) {
        struct stat info;
        WEFT_TRY(weft_named_file_read(file->string, max_size, buffer, &info, error));
        node->prepared_modified = info.st_mtim;
        contents = (weft_bytes){(const uint8_t *)buffer->data, buffer->length};
    }
    if (!contents.size)
        return weft_fail(error, WEFT_ERROR_PIPELINE, "the file is empty");
    node->prepared_hash = XXH3_64bits(contents.data, contents.size);
    return parse(node, contents, arena, error);
}

weft_status weft_node_read_file(weft_node *node, size_t max_size, weft_file_parser *parse,
                                weft_arena *arena, weft_error *error) {
    weft_string_buffer buffer = {};
    weft_status status = read_and_parse(node, max_size, parse, &buffer, arena, error);
    weft_string_buffer_free(&buffer);
    if (status != WEFT_OK)
        weft_error_add_context(error, "%s: ", weft_node_get_value(node, "file")->string);
    return status;
}
