// Binary products on a processor. Without an instruction for it, a vector's popcount costs a dozen others, and a full
// adder costs three. So eight words at a time go through a tree of adders, and only its carries are counted (Harley
// and Seal's method).

// Adds the signs that differ from their weights in two units to `ones`, and returns the carries.
INLINE Words OWN(addTwo)(Words* ones, global const uint* window, global const Words* weights, uint unit)
{
    return addBits(ones, weights[unit * VECTORS] ^ window[OWN(reach)(unit)],
                   weights[(unit + 1) * VECTORS] ^ window[OWN(reach)(unit + 1)]);
}

INLINE Words OWN(addFour)(Words* ones, Words* twos, global const uint* window, global const Words* weights, uint unit)
{
    const Words first = OWN(addTwo)(ones, window, weights, unit);
    return addBits(twos, first, OWN(addTwo)(ones, window, weights, unit + 2));
}

INLINE Words OWN(countDifferences)(global const uint* window, global const Words* weights)
{
    Words ones = 0;
    Words twos = 0;
    Words fours = 0;
    Words count = 0;
    // Unrolled, every address is a constant.
#if UNITS <= 144
    UNROLLED
#endif
    for (uint unit = 0; unit < UNITS / 8 * 8; unit += 8) {
        const Words first = OWN(addFour)(&ones, &twos, window, weights, unit);
        count += popcount(addBits(&fours, first, OWN(addFour)(&ones, &twos, window, weights, unit + 4)));
    }
    count = 2 * count + popcount(fours);
    if (UNITS & 4)
        count += popcount(OWN(addFour)(&ones, &twos, window, weights, UNITS / 8 * 8));
    count = 2 * count + popcount(twos);
    if (UNITS & 2)
        count += popcount(OWN(addTwo)(&ones, window, weights, UNITS / 4 * 4));
    count = 2 * count + popcount(ones);
    if (UNITS & 1)
        count += popcount(weights[(UNITS - 1) * VECTORS] ^ window[OWN(reach)(UNITS - 1)]);
    return count;
}

INLINE void OWN(addProducts)(Words sums[PIXELS][VECTORS], global const uchar* restrict input,
                             global const uchar* restrict weights, int pictures, uint firstPixel)
{
    UNROLLED for (int p = 0; p < PIXELS; ++p) {
        global const uint* window = (global const uint*)input + OWN(origin)(firstPixel + p, pictures);
        UNROLLED for (int v = 0; v < VECTORS; ++v)
            sums[p][v] += OWN(countDifferences)(window, (global const Words*)weights + v);
    }
}
