// The pipeline of large_image.sh in libvips, streamed from file to file: large_vips IN OUT.
#include "jobs.hpp"

#include <cstdio>

using vips::VImage;

int main(int argc, char **argv) try {
    if (argc != 3 || VIPS_INIT(argv[0]))
        return 2;
    VImage in =
        VImage::new_from_file(argv[1], VImage::option()->set("access", VIPS_ACCESS_SEQUENTIAL));
    vips_unsharp(vips_blur(in, 2).resize(0.7), 1, 1)
        .cast(in.format())
        .jpegsave(argv[2], VImage::option()->set("Q", 85));
    return 0;
} catch (const std::exception &failure) {
    fprintf(stderr, "%s\n", failure.what());
    return 1;
}
