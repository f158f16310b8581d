// A convolution, as the product of a matrix of windows and one of weights. A work-item keeps the sums of PIXELS pixels
// and VECTORS vectors in registers, and a work-group is PIXEL_ITEMS x CHANNEL_ITEMS work-items. One of the
// *_products.cl files comes before this one, and adds the products up.

kernel __attribute__((reqd_work_group_size(GROUP_ITEMS, 1, 1))) void OWN(step)(ARGUMENTS)
{
    const uint item = get_local_id(0);
    const uint firstPixel = ((uint)get_group_id(0) * PIXEL_ITEMS + item / CHANNEL_ITEMS) * PIXELS;
    const int firstChannel = ((uint)get_group_id(1) * CHANNEL_ITEMS + item % CHANNEL_ITEMS) * (VECTORS * LANES);
    const uint pixels = pictures * (OUT_HEIGHT * OUT_WIDTH);
    weights += get_group_id(1) * (PACKED_UNITS * CHANNEL_ITEMS * VECTORS * sizeof(VECTOR(WEIGHT)));

    VECTOR(NUMBER) sums[PIXELS][VECTORS];
    UNROLLED for (int p = 0; p < PIXELS; ++p)
        UNROLLED for (int v = 0; v < VECTORS; ++v)
            sums[p][v] = 0;
#ifdef TILE_UNITS
    local uint origins[PIXEL_ITEMS * PIXELS];
    local NUMBER windowTile[PIXEL_ITEMS * PIXELS * (TILE_UNITS | 1)];
    local JOIN(NUMBER, 4) weightTile[TILE_UNITS * 2 * CHANNEL_ITEMS];
    OWN(addProducts)(sums, input, weights, pictures, origins, windowTile, weightTile);
#else
    if (firstPixel >= pixels)
        return;
    OWN(addProducts)(sums, input, weights, pictures, firstPixel);
#endif

    UNROLLED for (int p = 0; p < PIXELS; ++p) {
        UNROLLED for (int v = 0; v < VECTORS; ++v) {
            const int channel = firstChannel + v * LANES;
            const Ints total = OWN(total)(sums[p][v]);
            // A needless branch here makes the compiler spill the sums, and halves the speed on a processor.
            if (firstPixel + p < pixels && (CHANNELS % (CHANNEL_ITEMS * VECTORS * LANES) == 0 || channel < CHANNELS))
                OWN(finish)(total, firstPixel + p, channel, stage, shortcut, output, signs);
        }
    }
}
