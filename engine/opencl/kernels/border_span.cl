// Copies a tensor into the middle of a plane whose border already holds the padding value.

// SPAN bytes of a row, or as many as are left. Rows are numbered through the whole batch.
INLINE void OWN(copySpan)(global const uchar* input, global uchar* output, uint row, uint first)
{
    global const uchar* from = input + row * ROW_BYTES + first;
    global uchar* to = output + (row + row / IN_HEIGHT * BORDER_ROWS) * PLANE_ROW_BYTES + PLANE_FIRST + first;
#ifdef TASK
    UNROLLED
#endif
    for (uint i = 0; i < SPAN; ++i)
        if (ROW_BYTES % SPAN == 0 || first + i < ROW_BYTES)
            to[i] = from[i];
}
