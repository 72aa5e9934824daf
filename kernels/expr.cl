typedef struct {
    float r, g, b, a;
} expr_pixel;

// Defines the point function NAME, which calls NAME_scalar for each lane. `table` holds the image's
// width and height, and then the args.
#define DEFINE_EXPR_FUNCTION(name)                                                                 \
    INLINE pixel name(pixel p, lane x, float y, global const float *table) {                       \
        lane_array r = {p.r}, g = {p.g}, b = {p.b}, a = {p.a}, xs = {x};                           \
        FOR_EACH_LANE (i) {                                                                        \
            expr_pixel q = name##_scalar(r.at[i], g.at[i], b.at[i], a.at[i], xs.at[i], y,          \
                                         table[0], table[1], table);                               \
            r.at[i] = q.r, g.at[i] = q.g, b.at[i] = q.b, a.at[i] = q.a;                            \
        }                                                                                          \
        return (pixel){r.all, g.all, b.all, a.all};                                                \
    }
