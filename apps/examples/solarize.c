// solarize: runs a filter of its own on pixels of its own, while a "slider" moves.
#include <stdio.h>
#include <weft/weft.h>

enum { WIDTH = 256, HEIGHT = 16 };

static weft_status define_filter(weft_filter **filter, weft_error *error) {
    const weft_param params[] = {{"level", WEFT_PARAM_NUMBER, .fallback = "0.5", .max = 1}, {0}};
    weft_filter_options options = {
        .struct_size = sizeof options,
        .name = "solarize",
        .source = "INLINE lane filter(lane v, float level) { return v > level ? 1 - v : v; }",
        .params = params,
    };
    return weft_filter_create(&options, filter, error);
}

static weft_status load_pipeline(weft_filter *filter, weft_pipeline **pipeline, weft_error *error) {
    const char *json = "{\"params\": {\"level\": 0.5}, \"nodes\": ["
                       "{\"filter\": \"solarize\", \"level\": \"$level\"},"
                       "{\"filter\": \"gaussian_blur\", \"sigma\": 1}]}";
    weft_pipeline_options options = {sizeof options, .filters = &filter, .filter_count = 1};
    return weft_pipeline_from_json(json, &options, pipeline, error);
}

static weft_status render_image(weft_context *context, const weft_pipeline *base, double level,
                                const weft_pixels *input, const weft_pixels *output,
                                weft_error *error) {
    weft_pipeline *moved = NULL;
    weft_status status = weft_pipeline_with_number(base, "level", level, &moved, error);
    if (status == WEFT_OK)
        status = weft_run(context, moved, input, output, error);
    weft_pipeline_destroy(moved);
    return status;
}

int main(void) {
    static unsigned char ramp[HEIGHT][WIDTH], screen[HEIGHT][WIDTH][4];
    weft_pixels input = {ramp, sizeof ramp[0], WIDTH, HEIGHT,
                         .format = {.order = WEFT_ORDER_GRAY, .sample = WEFT_UNORM8}};
    weft_pixels output = {screen, sizeof screen[0], WIDTH, HEIGHT,
                          .format = {WEFT_ORDER_BGRA, WEFT_UNORM8, .premultiplied = true}};
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        ramp[i / WIDTH][i % WIDTH] = i % WIDTH;

    weft_context *context = NULL;
    weft_filter *filter = NULL;
    weft_pipeline *pipeline = NULL;
    weft_error error;
    bool failed = weft_context_create(NULL, &context, &error) || define_filter(&filter, &error) ||
                  load_pipeline(filter, &pipeline, &error);
    for (int step = 1; !failed && step < 4; step++) {
        failed = render_image(context, pipeline, step / 4.0, &input, &output, &error);
        if (!failed)
            printf("level %d/4: 100 becomes %d, and 160 becomes %d\n", step, screen[0][100][0],
                   screen[0][160][0]);
    }
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    weft_pipeline_destroy(pipeline);
    weft_filter_destroy(filter);
    weft_context_destroy(context);
    return failed;
}
