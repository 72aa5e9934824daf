#include "runtime/compile.h"

#include "runtime/build.h"
#include "runtime/context.h"
#include "runtime/external_kernel.h"
#include "runtime/program.h"

#include <stdlib.h>

static char *get_kernel_names(cl_program program) {
    size_t size = 0;
    if (clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, 0, nullptr, &size) != CL_SUCCESS)
        return nullptr;
    char *names = calloc(size + 1, 1);
    if (names && size && clGetProgramInfo(program, CL_PROGRAM_KERNEL_NAMES, size, names, nullptr)) {
        free(names);
        return nullptr;
    }
    return names;
}

static bool is_filter_argument(cl_kernel kernel, cl_uint index) {
    char type[32] = "";
    cl_kernel_arg_access_qualifier access = 0;
    if (clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, nullptr) ||
        clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access,
                           nullptr))
        return false;
    if (index >= 2)
        return strcmp(type, "float") == 0;
    return strstr(type, "image2d_t") &&
           access == (index ? CL_KERNEL_ARG_ACCESS_WRITE_ONLY : CL_KERNEL_ARG_ACCESS_READ_ONLY);
}

// How many `args` the `kernel` filter would pass it; negative if the filter cannot run it.
static int count_filter_arguments(cl_program program, const char *name) {
    cl_kernel kernel = clCreateKernel(program, name, nullptr);
    if (!kernel)
        return -1;
    cl_uint count = 0, compatible_count = 0;
    if (clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, nullptr) == CL_SUCCESS)
        while (compatible_count < count && is_filter_argument(kernel, compatible_count))
            compatible_count++;
    clReleaseKernel(kernel);
    return compatible_count == count ? (int)count - 2 : -1;
}

static weft_status cache_for_filter(weft_device *device,
                                    const weft_external_kernel *external_kernel,
                                    weft_error *error) {
    char *source = weft_external_kernel_generate_source(external_kernel, nullptr);
    if (!source)
        return weft_fail_memory(error);
    weft_status status = weft_kernel_precompile(device, source, external_kernel->entry, error);
    free(source);
    return status;
}

// Checks that the binary loads and has every kernel, and caches those that the filter can run.
static weft_status validate_kernels(weft_device *device, const char *source, cl_program built,
                                    const weft_compiled *compiled, weft_error *error) {
    cl_program loaded = nullptr;
    WEFT_TRY(weft_build_binary(device, compiled->binary, compiled->binary_size, &loaded, error));
    char *names = strdup(compiled->kernels), *save_pointer = nullptr;
    weft_status status = names ? WEFT_OK : weft_fail_memory(error);
    for (const char *name = names ? strtok_r(names, ";", &save_pointer) : nullptr;
         name && status == WEFT_OK; name = strtok_r(nullptr, ";", &save_pointer)) {
        cl_int result = CL_SUCCESS;
        cl_kernel kernel = clCreateKernel(loaded, name, &result);
        status = weft_cl_check(result, "clCreateKernel on the reloaded binary", error);
        if (kernel)
            clReleaseKernel(kernel);
        weft_external_kernel external_kernel = {
            source, name, .numbers.count = count_filter_arguments(built, name)};
        if (status == WEFT_OK && external_kernel.numbers.count >= 0)
            status = cache_for_filter(device, &external_kernel, error);
    }
    free(names);
    clReleaseProgram(loaded);
    return status;
}

static weft_status export_and_cache_program(weft_device *device, const char *source,
                                            cl_program built, weft_compiled *compiled,
                                            weft_error *error) {
    compiled->log = weft_build_get_log(device, built, source);
    compiled->kernels = get_kernel_names(built);
    if (!compiled->log || !compiled->kernels)
        return weft_fail(error, WEFT_ERROR_DEVICE,
                         "cannot query the program's build log or kernel names");
    if (!compiled->kernels[0])
        return weft_fail(error, WEFT_ERROR_BUILD, "the file compiles, but has no kernel");
    WEFT_TRY(
        weft_build_export_binary(device, built, &compiled->binary, &compiled->binary_size, error));
    WEFT_TRY(validate_kernels(device, source, built, compiled, error));
    weft_error cause;
    const weft_program_cache *cache = &device->owner->program_cache;
    if (cache->directory[0] &&
        weft_program_cache_save(cache, weft_program_compute_key(device, source), compiled->binary,
                                compiled->binary_size, &cause))
        weft_log(device->owner, WEFT_LOG_WARNING, "a program was not cached: %s", cause.message);
    return WEFT_OK;
}

weft_status weft_device_compile_source(weft_device *device, const char *source,
                                       weft_compiled *compiled, weft_error *error) {
    WEFT_TRY(weft_driver_check_process(error));
    cl_program built = nullptr;
    WEFT_TRY(weft_build_source(device, source, "-cl-kernel-arg-info", &built, error));
    device->owner->compiled++;
    weft_status status = export_and_cache_program(device, source, built, compiled, error);
    clReleaseProgram(built);
    return status;
}
