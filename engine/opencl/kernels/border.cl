// Fills the middle of a plane. A work-item copies one span.

kernel __attribute__((reqd_work_group_size(GROUP_ITEMS, 1, 1))) void OWN(step)(ARGUMENTS)
{
    const uint spans = (ROW_BYTES + SPAN - 1) / SPAN;
    const uint row = (uint)get_global_id(0) / spans;
    if (row < pictures * IN_HEIGHT)
        OWN(copySpan)(input, output, row, (uint)get_global_id(0) % spans * SPAN);
}
