// A pool as one work-item, which reads one vector a turn.

TASK void OWN(step)(ARGUMENTS)
{
    const uint vectors = (CHANNELS + LANES - 1) / LANES;
    const ulong turns = (ulong)pictures * (OUT_HEIGHT * OUT_WIDTH) * vectors * (WINDOW_HEIGHT * WINDOW_WIDTH);
    Ints sums = 0;
    uint pixel = 0;
    uint channel = 0;
    uint row = 0;
    uint column = 0;
#pragma ivdep
    for (ulong turn = 0; turn < turns; ++turn) {
        sums = OWN(addToPool)(sums, input, pixel, channel, row, column);
        if (comesRound(&column, 1, WINDOW_WIDTH) && comesRound(&row, 1, WINDOW_HEIGHT)) {
            OWN(finish)(sums, pixel, channel, stage, shortcut, output, signs);
            sums = 0;
            pixel += comesRound(&channel, LANES, vectors * LANES);
        }
    }
}
