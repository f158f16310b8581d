// A max pool or a sum pool. With a window of one pixel it is one input of a concatenation, or only packs signs.

// Takes in one place of a pixel's window, for one vector of channels. The sums start at 0.
INLINE Ints OWN(addToPool)(Ints sums, global const uchar* input, uint pixel, int channel, uint row, uint column)
{
    const uint picture = pixel / (OUT_HEIGHT * OUT_WIDTH);
    // Above or left of the input, these wrap round and so lie past its end.
    const uint y = pixel / OUT_WIDTH % OUT_HEIGHT * STRIDE_Y + row - PAD_TOP;
    const uint x = pixel % OUT_WIDTH * STRIDE_X + column - PAD_LEFT;
    Ints values = PAD_VALUE;
    if (!IS_PADDED || (y < IN_HEIGHT && x < IN_WIDTH))
        values = loadBytes(input + ((picture * IN_HEIGHT + y) * IN_WIDTH + x) * CHANNELS + channel, CHANNELS - channel,
                           CHANNELS % LANES == 0);
    return TAKES_LARGEST ? max(sums, values) : sums + values;
}
