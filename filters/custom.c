// Filters that an application defines at run time.
#include "filters.h"

#include "base/options.h"
#include "graph/names.h"

#include <inttypes.h>
#include <weft/custom_filter.h>
#include <xxhash.h>

typedef struct custom_filter {
    weft_filter filter; // first, so that a node's filter can be cast to this type
    weft_arena arena;
    weft_function function;
    int param_count; // without "border"
    int radius;
    bool averages;
    uint64_t hash; // of everything that determines its result
} custom_filter;

static weft_status prepare_custom(weft_node *node, weft_arena *, weft_error *) {
    // A later filter may get this one's address, and must not then match its cached plans.
    node->prepared_hash = ((const custom_filter *)node->filter)->hash;
    return WEFT_OK;
}

static int gather_numbers(weft_builder *builder, const weft_node *node, const weft_stage *input,
                          float *numbers) {
    const custom_filter *self = (const custom_filter *)node->filter;
    int count = 0;
    for (int i = 0; i < self->param_count; i++) {
        const weft_value *value = &node->values[i];
        weft_param_type type = self->filter.params[i].type;
        if (type == WEFT_PARAM_COLOUR) {
            weft_value_get_color(builder, value, input, numbers + count);
            count += 4;
        } else {
            numbers[count++] = (float)(type == WEFT_PARAM_CHOICE ? value->choice : value->number);
        }
    }
    return count;
}

// The fewest channels that lose nothing of any input.
static int get_result_channels(const custom_filter *self, const weft_node *node,
                               const weft_stage *const *inputs) {
    bool color = self->function.scope == WEFT_SCOPE_PIXEL, alpha = false;
    for (int i = 0; i < node->input_count; i++) {
        color |= inputs[i]->channels >= 3;
        if (i == 0 || self->function.scope != WEFT_SCOPE_COLOR_CHANNELS)
            alpha |= weft_has_alpha(inputs[i]->channels);
    }
    return 1 + 2 * color + alpha;
}

static const weft_stage *lower_custom(weft_builder *builder, const weft_node *node,
                                      const weft_stage *const *inputs) {
    const custom_filter *self = (const custom_filter *)node->filter;
    float numbers[4 * WEFT_MAX_FILTER_PARAMS];
    weft_function function = self->function;
    function.numbers = (weft_floats){numbers, gather_numbers(builder, node, inputs[0], numbers)};
    int channels = get_result_channels(self, node, inputs);
    if (self->radius == 0)
        return weft_add_combine_stage(builder, inputs, node->input_count, channels, &function);
    const weft_stage *input = inputs[0];
    if (input->channels != channels)
        input = weft_add_point_stage(
            builder, input, channels,
            &(weft_function){.name = "pass_through_pixel", .scope = WEFT_SCOPE_PIXEL});
    weft_window window = {
        {self->radius, self->radius}, weft_node_get_border(node), self->averages, function};
    return weft_add_window(builder, input, &window);
}

static bool has_param(const weft_param *params, const weft_param *end, const char *name) {
    for (; params != end && params->name; params++)
        if (strcmp(params->name, name) == 0)
            return true;
    return false;
}

// Why a filter cannot have this parameter, or nullptr.
static const char *find_param_error(const weft_filter_options *options, const weft_param *param) {
    if (param - options->params >= WEFT_MAX_FILTER_PARAMS)
        return "exceeds the limit of 32 parameters";
    if (!weft_is_identifier(param->name))
        return "must be named with letters, digits and underscores";
    if (has_param(options->params, param, param->name) ||
        has_param(weft_node_keys(), nullptr, param->name) ||
        (options->radius > 0 && strcmp(param->name, "border") == 0))
        return "has a name that is taken";
    if ((unsigned)param->type > WEFT_PARAM_CHOICE && param->type != WEFT_PARAM_COLOUR)
        return "must be a number, an integer, a boolean, a choice or a colour";
    if ((param->type == WEFT_PARAM_CHOICE) != (param->choices && param->choices[0]))
        return "must have choices if, and only if, it is a choice";
    return param->optional ? "cannot be optional; give it a default" : nullptr;
}

static const char *find_options_error(const weft_filter_options *options) {
    if (!options->name || !weft_is_identifier(options->name))
        return "a name of letters, digits and underscores";
    if (!options->source)
        return "source";
    if ((unsigned)options->scope > WEFT_FILTER_WHOLE_PIXEL)
        return "one of the scopes of weft_filter_scope";
    if (options->input_count < 0 || options->input_count > WEFT_MAX_INPUTS)
        return "1 to 4 inputs";
    if (options->radius < 0 || options->radius > WEFT_MAX_FILTER_RADIUS)
        return "a radius of 0 to 127";
    if (options->radius > 0 && options->input_count > 1)
        return "one input if it has a radius";
    return options->averages && options->radius == 0 ? "a radius if it averages" : nullptr;
}

static const char *copy_and_hash(custom_filter *self, const char *text) {
    if (!text)
        return nullptr;
    self->hash = XXH3_64bits_withSeed(text, strlen(text), self->hash);
    return weft_arena_copy(&self->arena, text, strlen(text) + 1, 1);
}

static weft_param copy_param(custom_filter *self, weft_param param) {
    int count = 0;
    while (param.choices && param.choices[count])
        count++;
    const char **choices = count ? WEFT_NEW(&self->arena, const char *, count + 1) : nullptr;
    for (int i = 0; choices && i < count; i++)
        choices[i] = copy_and_hash(self, param.choices[i]);
    param.choices = choices;
    param.name = copy_and_hash(self, param.name);
    param.help = copy_and_hash(self, param.help);
    param.fallback = copy_and_hash(self, param.fallback);
    return param;
}

static void define_filter(custom_filter *self, const weft_filter_options *options) {
    static const char *const input_names[] = {"first", "second", "third", "fourth"};
    static const weft_scope scopes[] = {WEFT_SCOPE_COLOR_CHANNELS, WEFT_SCOPE_ALL_CHANNELS,
                                        WEFT_SCOPE_PIXEL};
    // Alpha must be averaged too, if the result is to be divided by it.
    weft_scope scope = options->averages && options->scope == WEFT_FILTER_EACH_COLOUR
                           ? WEFT_SCOPE_ALL_CHANNELS
                           : scopes[options->scope];
    int traits[] = {scope, options->positional, options->radius, options->averages};
    self->hash = XXH3_64bits_withSeed(traits, sizeof traits, 0);
    self->hash = XXH3_64bits_withSeed(options->source, strlen(options->source), self->hash);
    self->radius = options->radius;
    self->averages = options->averages;

    weft_param *params = WEFT_NEW(&self->arena, weft_param, self->param_count + 2);
    for (int i = 0; params && options->params && i < self->param_count; i++)
        params[i] = copy_param(self, options->params[i]);
    if (params && options->radius > 0)
        params[self->param_count] = (weft_param)WEFT_BORDER_PARAM;
    self->filter = (weft_filter){copy_and_hash(self, options->name), .params = params,
                                 .prepare = prepare_custom, .lower = lower_custom};
    for (int i = 0; i < options->input_count; i++)
        self->filter.inputs[i] = input_names[i];

    const char *name = weft_arena_printf(&self->arena, "custom_%016" PRIx64, self->hash);
    const char *text = weft_arena_printf(
        &self->arena, "#define filter %s\n#line 1 \"%s\"\n%s\n#undef filter\n#line 1 \"weft\"",
        name ? name : "", options->name, options->source);
    self->function =
        (weft_function){name, .text = text, .scope = scope, .positional = options->positional};
}

weft_status weft_filter_create(const weft_filter_options *options, weft_filter **filter,
                               weft_error *error) {
    WEFT_REQUIRE(filter, error);
    *filter = nullptr;
    weft_filter_options settings;
    weft_options_read(&settings, sizeof settings, options);
    const char *reason = find_options_error(&settings);
    if (reason)
        return weft_fail(error, WEFT_ERROR_USAGE,
                         "filter '%.128s' (scope %d, input_count %d, radius %d) must have %s",
                         settings.name ? settings.name : "", (int)settings.scope,
                         settings.input_count, settings.radius, reason);
    int count = 0;
    for (; settings.params && settings.params[count].name; count++) {
        reason = find_param_error(&settings, &settings.params[count]);
        if (reason)
            return weft_fail(error, WEFT_ERROR_USAGE, "filter '%s': the parameter '%s' %s",
                             settings.name, settings.params[count].name, reason);
    }
    custom_filter *new_filter = calloc(1, sizeof *new_filter);
    if (!new_filter)
        return weft_fail_memory(error);
    new_filter->param_count = count;
    define_filter(new_filter, &settings);
    if (new_filter->arena.failed) {
        weft_filter_destroy(&new_filter->filter);
        return weft_fail_memory(error);
    }
    *filter = &new_filter->filter;
    return WEFT_OK;
}

void weft_filter_destroy(weft_filter *filter) {
    if (filter)
        weft_arena_free(&((custom_filter *)filter)->arena);
    free(filter);
}
