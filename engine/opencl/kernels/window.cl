// Where a convolution finds its input. It reads a plane that has its border already, so nothing is checked, and a row
// of a window is ROW_UNITS units side by side. A unit is a byte, or a word of 32 signs.

// Of the window's first unit. The pixels past the batch's end repeat its last, and are never stored.
INLINE uint OWN(origin)(uint pixel, int pictures)
{
    const uint last = pictures * (OUT_HEIGHT * OUT_WIDTH) - 1;
    pixel = pixel < last ? pixel : last;
    const uint row = pixel / OUT_WIDTH;
    return (row / OUT_HEIGHT * PLANE_HEIGHT + row % OUT_HEIGHT * STRIDE_Y) * ROW_PITCH +
           pixel % OUT_WIDTH * (STRIDE_X * PIXEL_UNITS);
}

// From the window's first unit to another.
INLINE uint OWN(reach)(uint unit)
{
    return unit / ROW_UNITS * ROW_PITCH + unit % ROW_UNITS;
}

// From a window's sums to its dot products. Each sign that differs from its weight turns a +1 into a -1.
INLINE Ints OWN(total)(VECTOR(NUMBER) sums)
{
    return IS_BINARY ? FAN_IN - 2 * CONVERT(int, sums) : CONVERT(int, sums);
}
