// Parsing XML with expat, in time and memory proportional to its size.
#include "metadata/xml.h"

#include <expat.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

#define WHITE_SPACE " \t\r\n"

constexpr char NAME_SEPARATOR = '\n'; // between the URI, the local name and the prefix
constexpr int MAX_DEPTH = 64;
constexpr int MAX_NODES = 1 << 19;
constexpr size_t MAX_URI_LENGTH = 512;

typedef struct tree_builder {
    weft_xml_document *document;
    XML_Parser parser;
    weft_xml_node *root, *element; // `element` is the innermost open one
    int depth, node_count;
    weft_string_buffer text; // the character data since the last tag
    const char *failure;
} tree_builder;

// expat copies a namespace's URI for each attribute before any handler can reject the element. A
// limit on its allocations bounds that; its allocator interface has no context argument.
static thread_local size_t allocation_budget;

static void *reallocate_within_budget(void *memory, size_t size) {
    bool fits = size < allocation_budget;
    allocation_budget = fits ? allocation_budget - size : 0;
    return fits ? realloc(memory, size) : nullptr;
}

static void *allocate_within_budget(size_t size) {
    return reallocate_within_budget(nullptr, size);
}

static void abort_parsing(tree_builder *self, const char *cause) {
    if (!self->failure)
        self->failure = cause;
    XML_StopParser(self->parser, XML_FALSE);
}

static weft_xml_node *add_node(tree_builder *self, const char *expanded_name) {
    weft_bytes prefix = weft_bytes_from_string(expanded_name), uri = {};
    if (strchr(expanded_name, NAME_SEPARATOR))
        uri = weft_bytes_split(&prefix, NAME_SEPARATOR);
    weft_bytes name = weft_bytes_split(&prefix, NAME_SEPARATOR);
    if (++self->node_count > MAX_NODES) {
        abort_parsing(self, "too many elements and attributes");
        return nullptr;
    }
    weft_xml_node *node = weft_xml_add_node(self->document, self->element, uri, prefix, name);
    if (!node)
        abort_parsing(self, "too many namespaces");
    return node;
}

// Discards the white space between two elements.
static void discard_text(tree_builder *self) {
    if (self->text.length && strspn(self->text.data, WHITE_SPACE) < self->text.length)
        abort_parsing(self, "an element has both text and child elements");
    self->text.length = 0;
}

static const char *copy_text(const tree_builder *self, const char *text, size_t length) {
    weft_bytes bytes = {(const uint8_t *)text, length};
    return (const char *)weft_bytes_copy(self->document->arena, bytes).data;
}

static void start_element(void *user, const char *name, const char **attributes) {
    tree_builder *self = user;
    discard_text(self);
    if (++self->depth > MAX_DEPTH)
        abort_parsing(self, "elements are nested too deeply");
    if (!self->failure)
        self->element = add_node(self, name);
    if (self->failure)
        return;
    if (!self->root)
        self->root = self->element;
    for (weft_xml_node *node; *attributes && (node = add_node(self, attributes[0]));
         attributes += 2) {
        node->is_attribute = true;
        node->text = copy_text(self, attributes[1], strlen(attributes[1]));
    }
}

static void end_element(void *user, const char *) {
    tree_builder *self = user;
    if (self->failure)
        return;
    weft_xml_node *element = self->element;
    if (!element->last_child || element->last_child->is_attribute) {
        element->text = copy_text(self, self->text.data, self->text.length);
        self->text.length = 0;
    }
    discard_text(self);
    self->element = element->parent;
    self->depth--;
}

static void append_text(void *user, const char *text, int length) {
    weft_string_buffer_append(&((tree_builder *)user)->text, text, length);
}

static void check_namespace(void *user, const char *, const char *uri) {
    if (uri && strlen(uri) > MAX_URI_LENGTH)
        abort_parsing(user, "a namespace URI is too long");
}

static void reject_doctype(void *user, const char *, const char *, const char *, int) {
    abort_parsing(user, "DTDs are not allowed");
}

static void run_parser(tree_builder *self, const char *text, size_t length) {
    XML_Parser parser = self->parser;
    XML_SetUserData(parser, self);
    XML_SetReturnNSTriplet(parser, XML_TRUE);
    XML_SetElementHandler(parser, start_element, end_element);
    XML_SetCharacterDataHandler(parser, append_text);
    XML_SetStartNamespaceDeclHandler(parser, check_namespace);
    XML_SetStartDoctypeDeclHandler(parser, reject_doctype);
    if (XML_Parse(parser, text, (int)MIN(length, INT_MAX), XML_TRUE) == XML_STATUS_OK ||
        self->failure)
        return;
    enum XML_Error code = XML_GetErrorCode(parser);
    self->document->arena->failed |= code == XML_ERROR_NO_MEMORY && allocation_budget;
    // Some writers leave padding after the root element. It is harmless unless it holds markup.
    XML_Index offset = XML_GetCurrentByteIndex(parser);
    if (!self->root || self->depth || offset < 0 || strchr(text + offset, '<'))
        self->failure = code == XML_ERROR_NO_MEMORY ? "it expands too much" : XML_ErrorString(code);
}

weft_xml_node *weft_xml_parse(weft_xml_document *document, const char *text, const char **failure) {
    static const XML_Memory_Handling_Suite allocator = {allocate_within_budget,
                                                        reallocate_within_budget, free};
    size_t length = strlen(text);
    allocation_budget = (1 << 20) + MIN(64 * length, (size_t)512 << 20);
    tree_builder self = {
        .document = document,
        .parser = XML_ParserCreate_MM("UTF-8", &allocator, (char[]){NAME_SEPARATOR, '\0'})};
    if (self.parser)
        run_parser(&self, text, length);
    document->arena->failed |= !self.parser || self.text.failed;
    XML_ParserFree(self.parser);
    weft_string_buffer_free(&self.text);
    *failure = document->arena->failed ? "out of memory" : self.failure;
    return *failure ? nullptr : self.root;
}
