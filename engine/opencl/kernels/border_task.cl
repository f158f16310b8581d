// Fills the middle of a plane as one work-item, which copies one span a turn.

TASK void OWN(step)(ARGUMENTS)
{
    const uint spans = (ROW_BYTES + SPAN - 1) / SPAN;
    const uint turns = pictures * IN_HEIGHT * spans;
    uint row = 0;
    uint first = 0;
#pragma ivdep
    for (uint turn = 0; turn < turns; ++turn) {
        OWN(copySpan)(input, output, row, first);
        row += comesRound(&first, SPAN, spans * SPAN);
    }
}
