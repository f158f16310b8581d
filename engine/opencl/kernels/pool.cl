// A pool in which a work-item makes one vector, and neighbouring work-items read neighbouring bytes.

kernel __attribute__((reqd_work_group_size(GROUP_ITEMS, 1, 1))) void OWN(step)(ARGUMENTS)
{
    const uint vectors = (CHANNELS + LANES - 1) / LANES;
    const uint pixel = (uint)get_global_id(0) / vectors;
    const int channel = (uint)get_global_id(0) % vectors * LANES;
    if (pixel / (OUT_HEIGHT * OUT_WIDTH) >= pictures)
        return;

    Ints sums = 0;
    for (int row = 0; row < WINDOW_HEIGHT; ++row)
        for (int column = 0; column < WINDOW_WIDTH; ++column)
            sums = OWN(addToPool)(sums, input, pixel, channel, row, column);
    OWN(finish)(sums, pixel, channel, stage, shortcut, output, signs);
}
