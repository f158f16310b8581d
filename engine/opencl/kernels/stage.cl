// The end of every layer: turns a vector of sums into bytes, the next binary layer's signs, or scores.
// Pixels are numbered through the whole batch.

INLINE void OWN(finish)(Ints sums, uint pixel, int channel, global const Ints* stage,
                        global const uchar* shortcut, global uchar* output,
                        global uchar* signs)
{
    const int count = CHANNELS - channel;
    // In the order of packStage(): scales, biases, offsets, shortcut scales and thresholds.
    global const Ints* own = stage + channel / LANES * 5;
    Ints values = sums * own[0] + own[1];
#ifdef SHORTCUT_PITCH
    // The remainder repeats the channels of a shortcut that is narrower than the layer.
    values += own[3] * loadBytes(shortcut + pixel * SHORTCUT_PITCH + (SHORTCUT_FIRST + channel) % SHORTCUT_PITCH, count,
                                 (CHANNELS | SHORTCUT_PITCH | SHORTCUT_FIRST) % LANES == 0);
#endif
    values = max(values, values >> LEAK_SHIFT);
    values = (values + own[2]) >> SHIFT;

#if MAKES_SCORES
    int lanes[LANES];
    VECTOR(vstore)(values, 0, lanes);
    for (int lane = 0; lane < min(count, LANES); ++lane)
        ((global int*)output)[pixel * OUT_PITCH + OUT_FIRST + channel + lane] = lanes[lane];
#else
    // With scalar bounds, Oclgrind 21.10 gives wrong values.
    values = clamp(values, (Ints)0, (Ints)255);
#if HAS_TABLE
    values = lookUp((global const int*)(stage + (CHANNELS + LANES - 1) / LANES * 5), values);
#endif
#ifdef OUT_PITCH
    storeBytes(values, output + pixel * OUT_PITCH + OUT_FIRST + channel, count,
               (CHANNELS | OUT_PITCH | OUT_FIRST) % LANES == 0);
#endif
#ifdef SIGNS_PITCH
    const uint row = pixel / OUT_WIDTH;
    const uint place = (row + row / OUT_HEIGHT * SIGNS_BORDER_ROWS) * SIGNS_WIDTH + pixel % OUT_WIDTH + SIGNS_FIRST;
    storeSigns(values >= own[4], signs + place * SIGNS_PITCH + channel / 8);
#endif
#endif
}
