#include "args.h"
#include "output.h"

static cJSON *create_format_json(weft_pixel_format format, const weft_image_support *support) {
    char name[WEFT_FORMAT_NAME_SIZE];
    cJSON *json = cJSON_CreateObject();
    cJSON_AddStringToObject(json, "name", weft_pixel_format_name(format, name));
    if (support->order) {
        cJSON_AddStringToObject(json, "order", support->order);
        cJSON_AddStringToObject(json, "type", support->type);
    }
    cJSON_AddBoolToObject(json, "native", support->native);
    cJSON_AddStringToObject(json, "held_order", support->held_order);
    cJSON_AddStringToObject(json, "held_type", support->held_type);
    return json;
}

static void print_format(weft_pixel_format format, const weft_image_support *support) {
    char name[WEFT_FORMAT_NAME_SIZE];
    printf("   %-17s %-13s %-20s ", weft_pixel_format_name(format, name),
           support->order ? support->order : "-", support->type ? support->type : "-");
    if (support->native)
        puts("native");
    else
        printf("converted to %s %s\n", support->held_order, support->held_type);
}

// Adds the device's formats to the array `json`, or prints them if that is nullptr.
static weft_status list_formats(const weft_device_info *device, cJSON *json, weft_error *error) {
    if (device->max_image_width == 0)
        return WEFT_OK;
    char index[16];
    snprintf(index, sizeof index, "%d", device->index);
    weft_context_options options = {sizeof options, .device = index};
    weft_context *context = nullptr;
    weft_status status = weft_context_create(&options, &context, error);
    for (weft_order order = WEFT_ORDER_GRAY; order <= WEFT_ORDER_DEPTH; order++)
        for (weft_sample sample = WEFT_UNORM8; sample <= WEFT_PACKED_101010 && status == WEFT_OK;
             sample++) {
            weft_pixel_format format = {.order = order, .sample = sample};
            weft_image_support support;
            status = weft_context_image_support(context, 0, format, &support, error);
            if (status == WEFT_ERROR_USAGE) // no image can have this pair
                status = WEFT_OK;
            else if (status == WEFT_OK && json)
                cJSON_AddItemToArray(json, create_format_json(format, &support));
            else if (status == WEFT_OK)
                print_format(format, &support);
        }
    weft_context_destroy(context);
    return status;
}

static cJSON *create_device_json(const weft_device_info *device, bool is_default) {
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNumberToObject(json, "index", device->index);
    cli_json_add_text(json, "name", device->name);
    cli_json_add_text(json, "type", weft_device_type_name(device->type));
    cJSON_AddBoolToObject(json, "default", is_default);
    cli_json_add_text(json, "vendor", device->vendor);
    cli_json_add_text(json, "platform", device->platform);
    cli_json_add_text(json, "platform_version", device->platform_version);
    cli_json_add_text(json, "version", device->version);
    cli_json_add_text(json, "driver_version", device->driver_version);
    cJSON_AddNumberToObject(json, "compute_units", device->compute_units);
    cJSON_AddNumberToObject(json, "clock_mhz", device->clock_mhz);
    cJSON_AddNumberToObject(json, "memory", (double)device->memory);
    cJSON_AddNumberToObject(json, "max_allocation", (double)device->max_allocation);
    cJSON_AddBoolToObject(json, "shares_memory", device->shares_memory);
    cJSON_AddNumberToObject(json, "max_image_width", (double)device->max_image_width);
    cJSON_AddNumberToObject(json, "max_image_height", (double)device->max_image_height);
    cli_json_add_text(json, "extensions", device->extensions);
    return json;
}

static void print_line(const char *label, const char *text) {
    printf("   %-10s", label);
    cli_put_text(stdout, text);
    putchar('\n');
}

static void print_device(const weft_device_info *device, bool is_default) {
    printf("%s%-2d ", device->index > 0 ? "\n" : "", device->index);
    cli_put_text(stdout, device->name);
    printf(" (%s%s)\n", weft_device_type_name(device->type), is_default ? ", the default" : "");
    print_line("platform", device->platform);
    print_line("version", device->version);
    print_line("driver", device->driver_version);
    printf("   compute   %d units at %d MHz%s%s\n", device->compute_units, device->clock_mhz,
           weft_device_has_extension(device, "cl_khr_fp16") ? ", half" : "",
           weft_device_has_extension(device, "cl_khr_fp64") ? ", double" : "");
    printf("   memory    %.1f GiB%s\n", (double)device->memory / (1 << 30),
           device->shares_memory ? ", shared with the host" : "");
    if (device->max_image_width)
        printf("   images    up to %zux%zu\n", device->max_image_width, device->max_image_height);
    else
        print_line("images", "none");
}

static int run_devices(const cli_args *args) {
    weft_error error;
    weft_device_list *list = nullptr;
    if (weft_device_list_create(&list, &error) != WEFT_OK)
        return cli_fail(&error);
    int status = CLI_EXIT_OK;
    bool as_json = cli_has_option(args, "json");
    cJSON *json = as_json ? cJSON_CreateObject() : nullptr;
    cJSON *devices = cJSON_AddArrayToObject(json, "devices");
    for (int i = 0; weft_device_list_get(list, i); i++) {
        const weft_device_info *device = weft_device_list_get(list, i);
        bool is_default = device == weft_device_list_best(list);
        cJSON *item = devices ? create_device_json(device, is_default) : nullptr;
        cJSON_AddItemToArray(devices, item);
        if (!as_json)
            print_device(device, is_default);
        if (cli_has_option(args, "formats") &&
            list_formats(device, cJSON_AddArrayToObject(item, "formats"), &error) != WEFT_OK)
            status = cli_fail(&error);
    }
    weft_device_list_destroy(list);
    int print_status = as_json ? cli_print_json(stdout, json, true) : CLI_EXIT_OK;
    return status != CLI_EXIT_OK ? status : print_status;
}

const cli_command cli_devices_command = {
    .name = "devices",
    .operands = "",
    .summary = "list the OpenCL devices",
    .description = "Lists every usable device of every platform. --device and WEFT_DEVICE take a "
                   "device's index, its type, or part of its name or its platform's.",
    .options =
        (const cli_option[]){
            {.name = "formats", .help = "show how OpenCL images hold each pixel format"},
            {.name = "json", .help = "print JSON"},
            {0},
        },
    .examples = (const cli_example[]){{"weft devices --formats", "with their image formats"}, {0}},
    .run = run_devices,
};
