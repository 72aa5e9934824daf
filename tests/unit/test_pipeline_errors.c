// Every kind of mistake in a pipeline, and what the user is told.
#include "base/string_buffer.h"
#include "support/files.h"
#include "support/pipelines.h"

#include <unistd.h>

typedef struct mistake {
    const char *pipeline, *message;
} mistake;

#define ASSERT_ALL_REJECTED(...)                                                                   \
    static const mistake mistakes[] = {__VA_ARGS__};                                               \
    (void)state;                                                                                   \
    for (int i = 0; i < WEFT_ARRAY_LENGTH(mistakes); i++)                                          \
    assert_pipeline_rejected(mistakes[i].pipeline, mistakes[i].message)

#define NODES(list) "{'nodes': [" list "]}"
#define OUTPUTS(list) "{'nodes': [{'id': 'dark', 'filter': 'invert'}], 'outputs': [" list "]}"

static void syntax_errors_give_position_and_cause(void **state) {
    ASSERT_ALL_REJECTED(
        {"{'nodes': [],\n}", "line 1, column 13: JSON allows no trailing comma"},
        {"{\r\n  // soon\r\n}", "line 2, column 3: JSON allows no comments"},
        {"{'é': 1 /* */}", "line 1, column 9: JSON allows no comments"},
        {"{“nodes”: []}", "column 2: curly quotes"},
        {"{'nodes”: [{'filter': 'invert'}]}", "column 8: curly quotes"},
        {"{'nodes: [\n{'filter': 'invert'}]}", "line 1, column 2: this string is not closed"},
        {"{'nodes", "column 2: this string is never closed"},
        {"{nodes: []}", "column 2: keys and text need double quotes"},
        {"{'a': NaN}", "no NaN or Infinity"}, {"{}\n```", "Markdown fence"},
        {"{'a': True}", "only true, false and null"}, {"{'a':\xc2\xa0 1}", "no-break space"},
        {"{'nodes': [] 'version': 1}", "column 14: expected a comma"},
        {"{'nodes': [}", "column 12: this bracket does not match"},
        {"{'nodes': []", "ends before every bracket is closed"},
        {"{'nodes': []} {}", "column 15: unexpected text after the end"},
        {"{'nodes',[]}", "column 9: this is not valid JSON"},
        {"{'a': 1,5}", "decimals are written with a point"}, {"{'a': .5}", "as in 0.5"},
        {"{'a': 1e999}", "too large"},
        {"{'a': 'x\\u00zzy'}", "column 9: \\u takes four hexadecimal digits"},
        {"{'nodes\\u0000x': []}", "not all zero"}, {"{'a': 'C:\\pictures'}", "unknown escape"},
        {"{'a': 'caf\xe9'}", "column 11: this is not UTF-8"},
        {"{'a': [[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[[", "nested too deeply"});
}

static void the_document_is_checked(void **state) {
    ASSERT_ALL_REJECTED(
        {"{}", "'nodes' must be a list"},
        {"{'Nodes': []}", "unknown key 'Nodes'; did you mean 'nodes'?"},
        {"{'nodes': [], 'nodes': []}", "duplicate key 'nodes'"},
        {"{'nodes': {}}", "'nodes' must be a list, not {}"},
        {"{'version': 2, 'graph': []}", "reads only version 1"},
        {"{'version': '1', 'nodes': []}", "'version' must be an integer, not \"1\""},
        {"{'nodes': [], 'params': []}", "'params' must be an object"},
        {"{'nodes': [], 'params': {'a': 1, 'a': 2}}", "duplicate key 'a'"},
        {"{'nodes': [], 'params': {'$a': 1}}", "'$a' is not a name"},
        {"{'nodes': [], 'inputs': ['a', 'a']}", "already an image 'a'"},
        {"{'nodes': [], 'inputs': ['1', '2', '3', '4', '5', '6', '7', '8']}", "limit is 8"});
}

static void nodes_are_checked(void **state) {
    ASSERT_ALL_REJECTED(
        {NODES("'invert'"), "node 1: expected an object"},
        {NODES("{}"), "node 1: 'filter' is missing"},
        {NODES("{'fitler': 'invert'}"), "unknown key 'fitler'; did you mean 'filter'?"},
        {"gausian_blur", "node 1: unknown filter 'gausian_blur'; did you mean 'gaussian_blur'?"},
        {"greyscale", "did you mean 'grayscale'?"}, {"qqqq", "unknown filter 'qqqq'. Allowed: "},
        {"invert | gaussian_blur id=soft sgima=2",
         "node 'soft' (gaussian_blur): unknown key 'sgima'; did you mean 'sigma'? Allowed: sigma,"},
        {"invert | gaussian_blur", "node 2 (gaussian_blur): 'sigma' is missing"},
        {"gamma gamma=1 gamma=2", "duplicate key 'gamma'"},
        {"resize width=1.5", "'width' must be an integer from 1 to 1048576, not 1.5"},
        {"resize width=4294967297", "not 4294967297"}, {"resize width=null", "not null"},
        {"resize width=1 fit=covr", "\"cover\" or \"fill\", not \"covr\"; did you mean 'cover'?"},
        {"crop", "node 1 (crop): give either 'margin'"},
        {"invert id=\"\"", "an id is 1 to 128 bytes"},
        {"{'params': {'size': 1}, 'nodes': [{'filter': 'resize', 'width': '$sise'}]}",
         "node 1 (resize): unknown param 'sise'; did you mean 'size'?"},
        {"{'params': {'size': 'big'}, 'nodes': [{'filter': 'resize', 'width': '$size'}]}",
         "not \"big\" from $size"},
        {"{'params': {'s': null}, 'nodes': [{'filter': 'gaussian_blur', 'sigma': '$s'}]}",
         "Set the param s"});
}

static void links_are_checked(void **state) {
    ASSERT_ALL_REJECTED(
        {"invert id=dark | invert input=drak", "unknown id 'drak'; did you mean 'dark'?"},
        {"invert | flip input=invert", "unknown id 'invert'. Allowed: source"},
        {"invert id=a | invert id=a", "duplicate id: nodes 1 and 2"},
        {"invert id=source", "the name of an input image"},
        {"invert id=a input=a", "cycle: 'a' reads 'a'"},
        {"invert id=a input=c | invert id=b | invert id=c | flip input=source",
         "cycle: 'a' reads 'c' reads 'b' reads 'a'"},
        {"blend", "'inputs' (base, top"},
        {"invert inputs=[\"source\",\"source\"]", "takes one input, not 2"},
        {"invert input=source inputs=[\"source\"]", "are both set"});
}

static void outputs_are_checked(void **state) {
    ASSERT_ALL_REJECTED(
        {OUTPUTS(""), "'outputs' must be a list of 1 to 64"},
        {OUTPUTS("'dark'"), "output 1: expected an object"},
        {OUTPUTS("{'form': 'dark'}"), "did you mean 'from'?"},
        {OUTPUTS("{}, {'from': 'drak'}"), "output 2: unknown id 'drak'"},
        {OUTPUTS("{'format': 'jpg'}"), "did you mean 'jpeg'?"},
        {OUTPUTS("{'quality': 101}"), "from 1 to 100, not 101"},
        {OUTPUTS("{'depth': 12}"), "'depth' must be 8, 16 or 32"},
        {OUTPUTS("{'id': 'a'}, {'id': 'a'}"), "duplicate id"},
        {OUTPUTS("{}, {'from': 'source'}"), "output 2: output 1 has the same path"},
        {OUTPUTS("{'format': 'png'}, {'path': './{dir}//{stem}.png'}"), "the same path"},
        {OUTPUTS("{'path': '/tmp/{name}'}"), "cannot leave the output directory"},
        {OUTPUTS("{'path': 'a/../../{name}'}"), "could leave the output directory"},
        {OUTPUTS("{'path': '{dir}\\\\{name}'}"), "separate directories with /"},
        {OUTPUTS("{'path': 'small/'}"), "must end in a file name"},
        {OUTPUTS("{'path': '{steam}.png'}"), "did you mean 'stem'?"},
        {OUTPUTS("{'path': '{stem.png'}"), "unmatched"},
        {OUTPUTS("{'path': '{stem}.gif'}"), "ends in '.gif', which weft does not write"},
        {OUTPUTS("{'path': '{name}.png', 'format': 'jpeg'}"), "but 'format' is jpeg"});
}

static void chains_are_checked(void **state) {
    ASSERT_ALL_REJECTED(
        {"invert |", "chain: column 9, at '': expected a filter's name"},
        {"invert || flip", "expected a filter's name"}, {"width=3", "expected a filter's name"},
        {"resize 800", "column 8, at '800': expected name=value"},
        {"resize width = 8", "with no spaces"},
        {"resize width= 8", "expected a value straight after ="},
        {"convolve kernel=[[1], [2]", "never closed"}, {"invert id='a", "never closed"},
        {"invert id='a'b", "expected a space after the closing quote"});
}

// `head`, then `count` times `item`, then `tail`.
static void assert_repetition_rejected(const char *head, const char *item, int count,
                                       const char *tail, const char *message) {
    weft_string_buffer text = {0};
    weft_string_buffer_append_string(&text, head);
    for (int i = 0; i < count; i++)
        weft_string_buffer_printf(&text, item, i);
    weft_string_buffer_append_string(&text, tail);
    assert_pipeline_rejected(text.data, message);
    weft_string_buffer_free(&text);
}

static void limits_are_stated(void **) {
    assert_repetition_rejected("", "invert|", WEFT_MAX_NODES, "invert", "1001 nodes are too many");
    assert_repetition_rejected("{'nodes': [], 'params': {", "'p%d': 1,", 256, "'q': 1}}",
                               "limit is 256");
    assert_repetition_rejected("{'nodes': [], 'outputs': [", "{},", 64, "{}]}", "1 to 64");
    assert_repetition_rejected("{'nodes': []}", "        ", 1 << 19, "", "the limit is 4 MiB");
    assert_repetition_rejected(
        "{'params': {'p': '", "12345678", 1 << 17,
        "'}, 'nodes': [{'filter': 'linear', 'gain': ['$p', '$p', '$p', '$p']}]}",
        "uses add up to more than the limit");
    assert_repetition_rejected("{'nodes': [], 'outputs': [{'path': '", "{stem}/", 3000, "a'}]}",
                               "bytes long");
}

static void unreadable_pipeline_files_are_named(void **) {
    static const mistake files[] = {
        {"utf16.json", "utf16.json: the file is UTF-16"},
        {"empty.json", "the text is empty"},
        {"list.json", "a pipeline is an object"},
        {"python.json", "line 1, column 2: single quotes"},
        {"absent.json", "absent.json: cannot read the pipeline: No such file"},
        {".", "Is a directory"},
        {"huge.json", "the limit is 4 MiB"},
    };
    file_write("utf16.json", "\xff\xfe{\0}\0", 6);
    file_write_text("empty.json", "");
    file_write_text("list.json", "[]");
    file_write_text("python.json", "{'nodes': []}");
    file_write_text("huge.json", "");
    assert_int_equal(truncate("huge.json", 1LL << 36), 0);
    for (int i = 0; i < WEFT_ARRAY_LENGTH(files); i++) {
        weft_pipeline *pipeline;
        weft_error error;
        assert_int_not_equal(weft_pipeline_from_file(files[i].pipeline, nullptr, &pipeline, &error),
                             0);
        assert_contains(error.message, files[i].message);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(syntax_errors_give_position_and_cause),
        cmocka_unit_test(the_document_is_checked),
        cmocka_unit_test(nodes_are_checked),
        cmocka_unit_test(links_are_checked),
        cmocka_unit_test(outputs_are_checked),
        cmocka_unit_test(chains_are_checked),
        cmocka_unit_test(limits_are_stated),
        temporary_directory_test(unreadable_pipeline_files_are_named),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
