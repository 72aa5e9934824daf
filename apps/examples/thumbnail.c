// thumbnail INPUT OUTPUT: shrinks and sharpens a photo.
#include <stdio.h>
#include <weft/weft.h>

int main(int argc, char **argv) {
    weft_context *context = NULL;
    weft_pipeline *pipeline = NULL;
    weft_error error = {WEFT_ERROR_USAGE, "usage: thumbnail INPUT OUTPUT"};
    bool failed = argc != 3 || weft_context_create(NULL, &context, &error) ||
                  weft_pipeline_from_chain("resize width=400 | unsharp", NULL, &pipeline, &error) ||
                  weft_transcode_file(context, pipeline, argv[1], argv[2], NULL, &error);
    if (failed)
        fprintf(stderr, "%s\n", error.message);
    weft_pipeline_destroy(pipeline);
    weft_context_destroy(context);
    return failed;
}
