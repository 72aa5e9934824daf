// Describing one device.
#include "runtime/device_list.h"
#include "runtime/driver.h"

#include <string.h>

// A sequence of queries that remembers its first failure.
typedef struct device_query {
    cl_device_id device;
    cl_platform_id platform;
    weft_arena *strings;
    cl_int result;
} device_query;

typedef enum query_target { DEVICE, PLATFORM } query_target;

static void query_info(device_query *query, query_target target, cl_uint parameter, size_t size,
                       void *value, size_t *size_out) {
    if (query->result == CL_SUCCESS)
        query->result = target == PLATFORM
                            ? clGetPlatformInfo(query->platform, parameter, size, value, size_out)
                            : clGetDeviceInfo(query->device, parameter, size, value, size_out);
}

#define QUERY_DEVICE(query, parameter, type, value)                                                \
    query_info((query), DEVICE, (parameter), sizeof(type), (type *){(value)}, nullptr)

// Drivers pad some names with spaces, which are dropped.
static const char *query_string(device_query *query, query_target target, cl_uint parameter) {
    size_t size = 0;
    query_info(query, target, parameter, 0, nullptr, &size);
    char *text = WEFT_NEW(query->strings, char, size + 1);
    if (!text) {
        query->result = CL_OUT_OF_HOST_MEMORY;
        return "";
    }
    query_info(query, target, parameter, size, text, nullptr);
    for (size_t length = strlen(text); length > 0 && text[length - 1] == ' '; length--)
        text[length - 1] = '\0';
    return text + strspn(text, " ");
}

static cl_uint query_uint(device_query *query, cl_device_info parameter) {
    cl_uint number = 0;
    QUERY_DEVICE(query, parameter, cl_uint, &number);
    return number;
}

static weft_device_type query_type(device_query *query) {
    cl_device_type bits = 0;
    QUERY_DEVICE(query, CL_DEVICE_TYPE, cl_device_type, &bits);
    if (bits & CL_DEVICE_TYPE_CPU)
        return WEFT_DEVICE_CPU;
    return bits & CL_DEVICE_TYPE_GPU ? WEFT_DEVICE_GPU : WEFT_DEVICE_ACCELERATOR;
}

static void describe_device(device_query *query, weft_device_info *info) {
    QUERY_DEVICE(query, CL_DEVICE_PLATFORM, cl_platform_id, &query->platform);
    info->type = query_type(query);
    info->name = query_string(query, DEVICE, CL_DEVICE_NAME);
    info->vendor = query_string(query, DEVICE, CL_DEVICE_VENDOR);
    info->version = query_string(query, DEVICE, CL_DEVICE_VERSION);
    info->driver_version = query_string(query, DEVICE, CL_DRIVER_VERSION);
    info->extensions = query_string(query, DEVICE, CL_DEVICE_EXTENSIONS);
    info->platform = query_string(query, PLATFORM, CL_PLATFORM_NAME);
    info->platform_version = query_string(query, PLATFORM, CL_PLATFORM_VERSION);
    info->compute_units = (int)query_uint(query, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->clock_mhz = (int)query_uint(query, CL_DEVICE_MAX_CLOCK_FREQUENCY);
    info->shares_memory = query_uint(query, CL_DEVICE_HOST_UNIFIED_MEMORY);
    QUERY_DEVICE(query, CL_DEVICE_GLOBAL_MEM_SIZE, uint64_t, &info->memory);
    QUERY_DEVICE(query, CL_DEVICE_MAX_MEM_ALLOC_SIZE, uint64_t, &info->max_allocation);
    if (query_uint(query, CL_DEVICE_IMAGE_SUPPORT)) {
        QUERY_DEVICE(query, CL_DEVICE_IMAGE2D_MAX_WIDTH, size_t, &info->max_image_width);
        QUERY_DEVICE(query, CL_DEVICE_IMAGE2D_MAX_HEIGHT, size_t, &info->max_image_height);
    }
}

// A version reads "OpenCL MAJOR.MINOR ...".
static bool is_before_1_2(const char *version) {
    static const char prefix[] = "OpenCL 1.";
    size_t length = strlen(prefix);
    return strncmp(version, prefix, length) == 0 && version[length] < '2';
}

weft_status weft_device_list_add(weft_device_list *list, cl_device_id id, weft_error *error) {
    device_query query = {.device = id, .strings = &list->strings};
    weft_device_info info = {.index = list->count};
    describe_device(&query, &info);
    bool available = query_uint(&query, CL_DEVICE_AVAILABLE);
    bool has_compiler = query_uint(&query, CL_DEVICE_COMPILER_AVAILABLE);
    WEFT_TRY(weft_cl_check(query.result, "clGetDeviceInfo", error));
    if (!available || !has_compiler)
        return weft_fail(error, WEFT_ERROR_NO_DEVICE, "%s %s", info.name,
                         available ? "has no compiler" : "is not available");
    if (is_before_1_2(info.version))
        return weft_fail(error, WEFT_ERROR_NO_DEVICE, "%s supports %s; OpenCL 1.2 is required",
                         info.name, info.version);
    list->infos[list->count] = info;
    list->ids[list->count++] = id;
    return WEFT_OK;
}

const char *weft_device_type_name(weft_device_type type) {
    return type == WEFT_DEVICE_CPU ? "cpu" : type == WEFT_DEVICE_GPU ? "gpu" : "accelerator";
}

bool weft_device_has_extension(const weft_device_info *device, const char *extension) {
    for (const char *word = device->extensions; *word; word += strspn(word, " ")) {
        size_t length = strcspn(word, " ");
        if (length == strlen(extension) && memcmp(word, extension, length) == 0)
            return true;
        word += length;
    }
    return false;
}
