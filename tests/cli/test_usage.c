// Help, usage errors, and the commands that need no device.
#include "support/files.h"
#include "support/program.h"

#include <cjson/cJSON.h>

// Runs weft with no OpenCL driver to be found.
#define run_without_driver(...)                                                                    \
    program_run(                                                                                   \
        (program_call){STRING_LIST(WEFT_PROGRAM, __VA_ARGS__),                                     \
                       .environment = STRING_LIST("OCL_ICD_VENDORS=none", "OCL_ICD_FILENAMES")})

static void assert_output(program_result result, const char *part) {
    assert_exit(result, 0);
    assert_string_equal(result.err, "");
    assert_contains(result.out, part);
}

static void assert_usage_error(program_result result, const char *part) {
    assert_exit(result, 2);
    assert_string_equal(result.out, "");
    assert_contains(result.err, part);
}

static void prints_help_and_version(void **) {
    assert_output(run_without_driver("--help"), "  thumbnail  ");
    assert_output(run_without_driver("check", "--help"), "--set NAME=VALUE");
    assert_output(run_without_driver("help", "filters"), "weft filters resize");
    assert_output(run_without_driver("--version"), weft_version());
    assert_usage_error(program_run((program_call){.argv = STRING_LIST(WEFT_PROGRAM)}),
                       "Usage: weft COMMAND");
}

static void wrong_usage_is_explained(void **) {
    assert_usage_error(run_without_driver("chekc"),
                       "unknown command 'chekc'; did you mean 'check'?");
    assert_usage_error(run_without_driver("filters", "--jsno"), "did you mean '--json'?");
    assert_usage_error(run_without_driver("filters", "-json"), "did you mean '--json'?");
    assert_usage_error(run_without_driver("check", "-x.json"), "put -- before");
    assert_usage_error(run_without_driver("filters", "--json=yes"), "--json takes no value");
    assert_usage_error(run_without_driver("check", "web", "--set"), "--set needs a value");
    assert_usage_error(run_without_driver("check"), "no pipeline");
    assert_usage_error(run_without_driver("check", "web", "glow"), "unexpected argument 'glow'");
    assert_usage_error(run_without_driver("check", "-e", "invert", "-e", "flip"), "give -e once");
    assert_usage_error(run_without_driver("completion"), "too few arguments");
    assert_usage_error(run_without_driver("completion", "bsah"), "did you mean 'bash'?");
    assert_usage_error(run_without_driver("filters", "resise"), "did you mean 'resize'?");
    assert_usage_error(run_without_driver("pipelines", "wbe"), "did you mean 'web'?");
}

static void a_pipeline_is_a_file_a_name_or_a_chain(void **) {
    assert_output(run_without_driver("check", "--set", "size=800", "web"), "size = 800");
    assert_output(run_without_driver("check", "-e", "flip | invert input=source"),
                  "flip reaches no output");
    file_write_text("-mine.json", run_without_driver("pipelines", "edges").out);
    assert_output(run_without_driver("check", "--", "-mine.json"), "ok: 4 nodes, 1 output");
    file_write_text("web/earlier.jpg", "");
    assert_output(run_without_driver("check", "web"), "size = 1600");
    file_write_text("glow", "{\"nodes\": []}");
    assert_output(run_without_driver("check", "glow"), "ok: 0 nodes");

    assert_usage_error(run_without_driver("check", "thumbnails"), "did you mean 'thumbnail'?");
    assert_usage_error(run_without_driver("check", "resize scale=0.5"), "put -e before");
    assert_usage_error(run_without_driver("check", "absent.json"),
                       "absent.json: cannot read the pipeline");
    assert_usage_error(run_without_driver("check", "web", "--set", "sise=1"),
                       "did you mean 'size'?");
    assert_usage_error(run_without_driver("check", "web", "--set", "size=0"),
                       "web: node 1 (resize): 'width'");
}

static void control_characters_are_escaped(void **) {
    file_write_text("a.json", "{\"description\": \"é\\u001b[2J\\n\\u009b\", \"nodes\": []}");
    assert_output(run_without_driver("check", "a.json"), "é\\x1b[2J\\n\\xc2\\x9b\n");
    assert_usage_error(run_without_driver("check", "%s\x1b\xff.json"), "%s\\x1b\\xff.json");
}

static void filters_are_described(void **) {
    assert_output(run_without_driver("filters"), "gaussian_blur");
    assert_output(run_without_driver("filters", "blend"), "Inputs: base, top");
    cJSON *all = cJSON_Parse(run_without_driver("filters", "--json").out);
    assert_true(cJSON_GetArraySize(cJSON_GetObjectItem(all, "filters")) >= 16);
    cJSON_Delete(all);
    cJSON *gamma = cJSON_Parse(run_without_driver("filters", "gamma", "--json").out);
    cJSON *param = cJSON_GetArrayItem(cJSON_GetObjectItem(gamma, "params"), 0);
    assert_string_equal(cJSON_GetStringValue(cJSON_GetObjectItem(param, "name")), "gamma");
    assert_true(cJSON_IsTrue(cJSON_GetObjectItem(param, "required")));
    cJSON_Delete(gamma);
}

// `line` ends with the word to complete.
static void assert_completion(const char *line, const char *expected) {
    const char *script = "source weft.bash; COMP_WORDS=($1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
                         "_weft weft ${COMP_WORDS[-1]} ${COMP_WORDS[-2]}; echo ${COMPREPLY[*]}";
    program_result result =
        program_run((program_call){.argv = STRING_LIST("bash", "-c", script, "-", line)});
    assert_output(result, "");
    assert_string_equal(result.out, expected);
}

static void bash_completes(void **) {
    file_write_text("weft.bash", run_without_driver("completion", "bash").out);
    file_write_text("thumb.json", "");
    assert_completion("weft che", "check\n");
    assert_completion("weft check thumb", "thumbnail thumb.json\n");
    assert_completion("weft check web --no", "--no-code\n");
    assert_completion("weft check -e gauss", "gaussian_blur\n");
    assert_completion("weft completion z", "zsh\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prints_help_and_version),
        cmocka_unit_test(wrong_usage_is_explained),
        temporary_directory_test(a_pipeline_is_a_file_a_name_or_a_chain),
        temporary_directory_test(control_characters_are_escaped),
        cmocka_unit_test(filters_are_described),
        temporary_directory_test(bash_completes),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
