// A kernel of your own gets one work-item for each pixel, and RGBA images of floats.

constant sampler_t between_pixels = CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_LINEAR;

// Twists the largest circle that fits: its centre by `degrees`, and its rim not at all.
kernel void swirl(read_only image2d_t in, write_only image2d_t out, float degrees) {
    int2 pixel = (int2)(get_global_id(0), get_global_id(1));
    float2 centre = convert_float2(get_image_dim(in)) / 2;
    float2 arm = convert_float2(pixel) + 0.5f - centre;
    float depth = fmax(1 - length(arm) / fmin(centre.x, centre.y), 0.0f);
    float angle = radians(degrees) * depth * depth;
    float2 from = centre + arm * cos(angle) + (float2)(arm.y, -arm.x) * sin(angle);
    write_imagef(out, pixel, read_imagef(in, between_pixels, from));
}
