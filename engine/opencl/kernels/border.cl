// Copies a tensor into the middle of a plane whose border already holds the padding value.
// A work-item copies SPAN bytes of a row.

kernel __attribute__((reqd_work_group_size(GROUP_ITEMS, 1, 1))) void OWN(step)(ARGUMENTS)
{
    const uint spans = (ROW_BYTES + SPAN - 1) / SPAN;
    const uint row = (uint)get_global_id(0) / spans;
    const uint first = (uint)get_global_id(0) % spans * SPAN;
    if (row >= pictures * IN_HEIGHT)
        return;

    global const uchar* from = input + row * ROW_BYTES + first;
    global uchar* to = output + (row + row / IN_HEIGHT * BORDER_ROWS) * PLANE_ROW_BYTES + PLANE_FIRST + first;
    for (uint i = 0; i < SPAN; ++i)
        if (ROW_BYTES % SPAN == 0 || first + i < ROW_BYTES)
            to[i] = from[i];
}
