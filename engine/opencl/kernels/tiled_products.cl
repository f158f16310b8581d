// Binary or int8 products on a GPU, with one vector of 8 lanes. The work-group brings TILE_UNITS units of its windows
// and of its weights into local memory at a time, so a window of any size fits.
//
// Neighbouring work-items read neighbouring global addresses. In local memory they also meet different banks: a row of
// windowTile has an odd length, and weightTile holds everyone's first four lanes, then everyone's last four.

INLINE void OWN(addProducts)(VECTOR(NUMBER) sums[PIXELS][VECTORS], global const uchar* input,
                             global const uchar* weights, int pictures, local uint* origins,
                             local NUMBER* windowTile, local JOIN(NUMBER, 4) * weightTile)
{
    const uint item = get_local_id(0);
    const uint tilePixels = PIXEL_ITEMS * PIXELS;
    const uint tileQuads = TILE_UNITS * 2 * CHANNEL_ITEMS;
    // Row p * PIXEL_ITEMS + i of the tile is pixel p of work-item i.
    SHARE_OUT(row, tilePixels)
        origins[row] =
            OWN(origin)((uint)get_group_id(0) * tilePixels + row % PIXEL_ITEMS * PIXELS + row / PIXEL_ITEMS, pictures);

    for (uint tile = 0; tile < PACKED_UNITS / TILE_UNITS; ++tile) {
        barrier(CLK_LOCAL_MEM_FENCE);
        SHARE_OUT(at, tilePixels * TILE_UNITS) {
            const uint row = at / TILE_UNITS;
            const uint unit = tile * TILE_UNITS + at % TILE_UNITS;
            // Past the window's end, units and weights are both 0, which adds nothing to either kind of sum.
            const bool inside = PACKED_UNITS == UNITS || unit < UNITS;
            windowTile[row * (TILE_UNITS | 1) + at % TILE_UNITS] =
                inside ? ((global const UNIT*)input)[origins[row] + OWN(reach)(unit)] : 0;
        }
        SHARE_OUT(at, tileQuads)
            weightTile[at] =
                JOIN(convert_, JOIN(NUMBER, 4))(((global const JOIN(WEIGHT, 4)*)weights)[tile * tileQuads + at]);
        barrier(CLK_LOCAL_MEM_FENCE);

        local const JOIN(NUMBER, 4)* ownWeights = weightTile + item % CHANNEL_ITEMS;
        local const NUMBER* ownWindows = windowTile + item / CHANNEL_ITEMS * (TILE_UNITS | 1);
        for (uint unit = 0; unit < TILE_UNITS; ++unit) {
            // Lane by lane, since Oclgrind's check of uninitialised values crashes on joined vectors.
            const JOIN(NUMBER, 4) low = ownWeights[2 * unit * CHANNEL_ITEMS];
            const JOIN(NUMBER, 4) high = ownWeights[(2 * unit + 1) * CHANNEL_ITEMS];
            const VECTOR(NUMBER) weight = (VECTOR(NUMBER))(low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w);
            UNROLLED for (int p = 0; p < PIXELS; ++p) {
                const NUMBER value = ownWindows[p * PIXEL_ITEMS * (TILE_UNITS | 1) + unit];
#if IS_BINARY
                sums[p][0] += popcount(weight ^ value);
#else
                sums[p][0] += weight * value;
#endif
            }
        }
    }
}
