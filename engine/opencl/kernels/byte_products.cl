// Int8 products on a processor, whose caches do the work of local memory. A run of each window's row is widened with
// vector instructions first, so that the inner loop only loads, multiplies and adds.

INLINE void OWN(addProducts)(VECTOR(NUMBER) sums[PIXELS][VECTORS], global const uchar* input,
                             global const uchar* weights, int pictures, uint firstPixel)
{
    global const uchar* windows[PIXELS];
    UNROLLED for (int p = 0; p < PIXELS; ++p)
        windows[p] = input + OWN(origin)(firstPixel + p, pictures);

    global const VECTOR(WEIGHT)* next = (global const VECTOR(WEIGHT)*)weights;
    for (uint row = 0; row < UNITS / ROW_UNITS; ++row) {
        for (uint first = 0; first < ROW_UNITS; first += LANES) {
            // The last run can pass the row's end; buffers have spare bytes for that.
            VECTOR(NUMBER) runs[PIXELS];
            UNROLLED for (int p = 0; p < PIXELS; ++p)
                runs[p] = CONVERT(NUMBER, VECTOR(vload)(0, windows[p] + row * ROW_PITCH + first));

            const uint count = ROW_UNITS % LANES == 0 || ROW_UNITS - first > LANES ? LANES : ROW_UNITS - first;
            _Pragma("nounroll") for (uint unit = 0; unit < count; ++unit, next += VECTORS) {
                UNROLLED for (int v = 0; v < VECTORS; ++v) {
                    const VECTOR(NUMBER) weight = CONVERT(NUMBER, next[v]);
                    UNROLLED for (int p = 0; p < PIXELS; ++p)
                        sums[p][v] += weight * ((const NUMBER*)runs)[p * LANES + unit];
                }
            }
        }
    }
}
