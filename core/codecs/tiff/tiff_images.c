#include "codecs/tiff/tiff_images.h"

#include "codecs/tiff/tiff_tags.h"

#include <inttypes.h>
#include <math.h>
#include <search.h>
#include <sys/param.h>

constexpr int MAX_IMAGE_COUNT = 100000;
constexpr uint64_t MAX_THUMBNAIL_DIMENSION = 256;

typedef struct image_collector {
    weft_arena *arena;
    weft_tiff_image **tail;
    void *visited; // a tsearch tree of the images, by IFD offset
    int visit_count;
} image_collector;

static bool has_tag(const weft_tiff_image *image, int tag) {
    weft_ifd_entry entry;
    return weft_ifd_find_entry(image->ifd, tag, &entry);
}

static int compare_offsets(const void *left, const void *right) {
    const weft_tiff_image *a = left, *b = right;
    return (a->ifd.offset > b->ifd.offset) - (a->ifd.offset < b->ifd.offset);
}

static void keep_node(void *) {
}

// Appends the chain of IFDs that starts at `ifd`, up to the first one that was already visited.
static void collect_chain(image_collector *collector, weft_ifd ifd, bool is_sub_ifd) {
    for (; collector->visit_count++ < MAX_IMAGE_COUNT && ifd.count; ifd = weft_ifd_get_next(ifd)) {
        weft_tiff_image *image = WEFT_NEW(collector->arena, weft_tiff_image, 1);
        if (!image)
            return;
        uint64_t type = weft_ifd_get_uint(ifd, TIFFTAG_SUBFILETYPE, 0);
        *image = (weft_tiff_image){
            .ifd = ifd,
            .width = (uint32_t)weft_ifd_get_uint(ifd, TIFFTAG_IMAGEWIDTH, 0),
            .height = (uint32_t)weft_ifd_get_uint(ifd, TIFFTAG_IMAGELENGTH, 0),
            .is_sub_ifd = is_sub_ifd,
            .is_reduced = type & FILETYPE_REDUCEDIMAGE ||
                          weft_ifd_get_uint(ifd, TIFFTAG_OSUBFILETYPE, 0) == OFILETYPE_REDUCEDIMAGE,
            .is_mask = type & FILETYPE_MASK ||
                       weft_ifd_get_uint(ifd, TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_MASK};
        weft_tiff_image **node =
            (weft_tiff_image **)tsearch(image, &collector->visited, compare_offsets);
        collector->arena->failed |= !node;
        if (!node || *node != image)
            return;
        *collector->tail = image;
        collector->tail = &image->next;
    }
}

static weft_tiff_image *collect_images(weft_reader *file, weft_arena *arena) {
    weft_tiff_image *first = nullptr;
    image_collector collector = {.arena = arena, .tail = &first};
    collect_chain(&collector, weft_ifd_get_first(file), false);
    for (const weft_tiff_image *image = first; image; image = image->next) {
        uint64_t offset;
        for (int i = 0; collector.visit_count < MAX_IMAGE_COUNT &&
                        (offset = weft_ifd_get_uint(image->ifd, TIFFTAG_SUBIFD, i));
             i++)
            collect_chain(&collector, weft_ifd_get_at(image->ifd, offset), true);
    }
    tdestroy(collector.visited, keep_node);
    return first;
}

static bool is_raw_image(const weft_tiff_image *image) {
    constexpr uint64_t LINEAR_RAW = 34892;
    constexpr uint64_t SONY_RAW = 32767;
    constexpr uint64_t NIKON_RAW = 34713;
    constexpr uint64_t KODAK_RAW = 65000;
    constexpr uint64_t PENTAX_RAW = 65535;
    uint64_t photometric = weft_ifd_get_uint(image->ifd, TIFFTAG_PHOTOMETRIC, 0);
    uint64_t compression = weft_ifd_get_uint(image->ifd, TIFFTAG_COMPRESSION, 0);
    return has_tag(image, TIFFTAG_DNGVERSION) || photometric == PHOTOMETRIC_CFA ||
           photometric == LINEAR_RAW || compression == SONY_RAW || compression == NIKON_RAW ||
           compression == KODAK_RAW || compression == PENTAX_RAW;
}

// In a camera's file, the second and last IFD of the chain is a thumbnail without a subfile type.
static void mark_exif_thumbnail(weft_tiff_image *first) {
    weft_tiff_image *second = first->next;
    if (!second || (second->next && !second->next->is_sub_ifd) ||
        !has_tag(first, TIFFTAG_EXIFIFD) || has_tag(second, TIFFTAG_EXIFIFD) ||
        has_tag(second, TIFFTAG_SUBFILETYPE) || has_tag(second, TIFFTAG_PAGENUMBER))
        return;
    second->is_reduced |= MAX(second->width, second->height) <=
                          MIN(MAX_THUMBNAIL_DIMENSION, MAX(first->width, first->height) / 2);
}

static uint64_t get_area(const weft_tiff_image *image) {
    return image->width * image->height;
}

static bool is_page(const weft_tiff_image *image) {
    return !image->is_sub_ifd && !image->is_reduced && !image->is_mask && get_area(image);
}

// The first page or, in a file without pages, the largest image that is not a mask.
static weft_tiff_image *select_main_image(weft_tiff_image *first) {
    weft_tiff_image *largest = first;
    for (weft_tiff_image *image = first; image; image = image->next) {
        if (is_page(image))
            return image;
        if (!image->is_mask && (largest->is_mask || get_area(image) > get_area(largest)))
            largest = image;
    }
    return largest;
}

// Thumbnails may be letterboxed. A larger image with another aspect ratio, such as the label of a
// microscope slide, shows something else, although it is marked as reduced.
static bool is_preview_of(const weft_tiff_image *image, const weft_tiff_image *main) {
    if (!get_area(image))
        return has_tag(image, TIFFTAG_JPEGIFOFFSET);
    if (!image->is_reduced || get_area(image) > get_area(main))
        return false;
    double ratio = (double)(image->width * main->height) / (double)(image->height * main->width);
    return MAX(image->width, image->height) <= MAX_THUMBNAIL_DIMENSION || fabs(ratio - 1) < 0.05;
}

weft_tiff_images weft_tiff_find_images(weft_reader *file, weft_arena *arena,
                                       weft_loss_list *losses) {
    weft_tiff_images images = {.first = collect_images(file, arena), .page_count = 1};
    if (!images.first)
        return images;
    mark_exif_thumbnail(images.first);
    images.main = select_main_image(images.first);
    for (const weft_tiff_image *image = images.first; image; image = image->next) {
        images.is_camera_raw |= is_raw_image(image);
        if (image == images.main)
            continue;
        if (is_page(image))
            images.page_count++;
        else if (!is_preview_of(image, images.main))
            weft_loss_list_add(losses, WEFT_LOSS_CONTENT, "a %" PRIu64 "x%" PRIu64 " %s in %s",
                               image->width, image->height, image->is_mask ? "mask" : "image",
                               image->is_sub_ifd ? "a SubIFD" : "another IFD");
    }
    return images;
}
