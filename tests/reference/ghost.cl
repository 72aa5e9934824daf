constant sampler_t edges = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;

kernel void ghost(read_only image2d_t in, write_only image2d_t out, float share) {
    int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, p,
                 mix(read_imagef(in, edges, p + (int2)(-1, 2)),
                     read_imagef(in, edges, p + (int2)(2, -1)), share));
}
