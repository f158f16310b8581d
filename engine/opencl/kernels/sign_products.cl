// Binary products on a processor. PoCL's popcount takes a vector apart, so the bits are counted with shifts and masks.
// That costs ten instructions and a full adder only three, so sixteen words at a time go through a tree of adders, and
// only what comes out of it is counted (Harley and Seal's method).

INLINE Words OWN(differences)(global const uint* window, global const Words* weights, uint unit)
{
    return weights[unit * VECTORS] ^ window[OWN(reach)(unit)];
}

// Each of these adds the differences of so many units to a count, and returns the carries. Bit i of the count, for each
// of the 32 places in a word, is in count[i].
INLINE Words OWN(addTwo)(Words* count, global const uint* window, global const Words* weights, uint unit)
{
    return addBits(&count[0], OWN(differences)(window, weights, unit), OWN(differences)(window, weights, unit + 1));
}

INLINE Words OWN(addFour)(Words* count, global const uint* window, global const Words* weights, uint unit)
{
    const Words first = OWN(addTwo)(count, window, weights, unit);
    return addBits(&count[1], first, OWN(addTwo)(count, window, weights, unit + 2));
}

INLINE Words OWN(addEight)(Words* count, global const uint* window, global const Words* weights, uint unit)
{
    const Words first = OWN(addFour)(count, window, weights, unit);
    return addBits(&count[2], first, OWN(addFour)(count, window, weights, unit + 4));
}

INLINE Words OWN(addSixteen)(Words* count, global const uint* window, global const Words* weights, uint unit)
{
    const Words first = OWN(addEight)(count, window, weights, unit);
    return addBits(&count[3], first, OWN(addEight)(count, window, weights, unit + 8));
}

INLINE Words OWN(countDifferences)(global const uint* window, global const Words* weights)
{
    // The units that fill no sixteen come first, while the count has room for their carries.
    Words count[4] = {0, 0, 0, 0};
    if (UNITS & 1)
        count[0] = OWN(differences)(window, weights, 0);
    if (UNITS & 2)
        count[1] = OWN(addTwo)(count, window, weights, UNITS & 1);
    if (UNITS & 4)
        count[2] = OWN(addFour)(count, window, weights, UNITS & 3);
    if (UNITS & 8)
        count[3] = OWN(addEight)(count, window, weights, UNITS & 7);

    Words sixteens = 0;
    // Unrolled, every address is a constant.
#if UNITS <= 144
    UNROLLED
#endif
    for (uint unit = UNITS & 15; unit < UNITS; unit += 16)
        sixteens += addBytePairs(addNibblePairs(bitsInNibbles(OWN(addSixteen)(count, window, weights, unit))));

    // A nibble holds at most 4 + 2 * 4, and a byte 24 + 4 * 24.
    const Words low = addNibblePairs(bitsInNibbles(count[0]) + 2 * bitsInNibbles(count[1]));
    const Words high = addNibblePairs(bitsInNibbles(count[2]) + 2 * bitsInNibbles(count[3]));
    // A layer sums at most 65,535 signs, so neither half of a word overflows.
    const Words halves = addBytePairs(low + 4 * high) + 16 * sixteens;
    return (halves & 0xFFFF) + (halves >> 16);
}

INLINE void OWN(addProducts)(Words sums[PIXELS][VECTORS], global const uchar* input,
                             global const uchar* weights, int pictures, uint firstPixel)
{
    UNROLLED for (int p = 0; p < PIXELS; ++p) {
        global const uint* window = (global const uint*)input + OWN(origin)(firstPixel + p, pictures);
        UNROLLED for (int v = 0; v < VECTORS; ++v)
            sums[p][v] += OWN(countDifferences)(window, (global const Words*)weights + v);
    }
}
