// Procedural images.
#pragma once

typedef struct color {
    float r, g, b, a;
} color;

// The color at a point. The origin is the center, y points down, and the image has height 1.
typedef color scene(float x, float y);

scene shade_lake_scene;   // mountains at sunset, mirrored in water
scene shade_spiral_scene; // a Julia set
scene shade_orbs_scene;   // shiny balls on transparency
