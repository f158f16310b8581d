// A max pool or a sum pool. With a window of one pixel it is one input of a concatenation, or only packs signs.
// A work-item makes one vector, and neighbouring work-items read neighbouring bytes.

kernel __attribute__((reqd_work_group_size(GROUP_ITEMS, 1, 1))) void OWN(step)(ARGUMENTS)
{
    const uint vectors = (CHANNELS + LANES - 1) / LANES;
    const uint pixel = (uint)get_global_id(0) / vectors;
    const int channel = (uint)get_global_id(0) % vectors * LANES;
    const uint picture = pixel / (OUT_HEIGHT * OUT_WIDTH);
    if (picture >= pictures)
        return;

    const int top = (int)(pixel / OUT_WIDTH % OUT_HEIGHT * STRIDE_Y) - PAD_TOP;
    const int left = (int)(pixel % OUT_WIDTH * STRIDE_X) - PAD_LEFT;
    Ints sums = 0;
    for (int row = 0; row < WINDOW_HEIGHT; ++row) {
        for (int column = 0; column < WINDOW_WIDTH; ++column) {
            const uint y = top + row;
            const uint x = left + column;
            Ints values = PAD_VALUE;
            if (!IS_PADDED || (y < IN_HEIGHT && x < IN_WIDTH))
                values = loadBytes(input + ((picture * IN_HEIGHT + y) * IN_WIDTH + x) * CHANNELS + channel,
                                   CHANNELS - channel, CHANNELS % LANES == 0);
            sums = TAKES_LARGEST ? max(sums, values) : sums + values;
        }
    }
    OWN(finish)(sums, pixel, channel, stage, shortcut, output, signs);
}
