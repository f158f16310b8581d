// A convolution as one work-item. For one vector of channels after another, the windows of the whole batch stream past
// its weights, TURN_UNITS neighbouring units a turn.

TASK void OWN(step)(ARGUMENTS)
{
#if KEEPS_WEIGHTS
    local VECTOR(WEIGHT) kept[UNITS];
#endif
    const ulong turns = (ulong)pictures * (OUT_HEIGHT * OUT_WIDTH) * (UNITS / TURN_UNITS);
#pragma unroll 1
    for (int channel = 0; channel < CHANNELS; channel += LANES) {
        global const VECTOR(WEIGHT)* own = (global const VECTOR(WEIGHT)*)weights + channel / LANES * UNITS;
#if KEEPS_WEIGHTS
        for (uint unit = 0; unit < UNITS; ++unit)
            kept[unit] = own[unit];
#else
        global const VECTOR(WEIGHT)* kept = own;
#endif

        VECTOR(NUMBER) sums = 0;
        uint pixel = 0;
        uint unit = 0;
#pragma ivdep
        for (ulong turn = 0; turn < turns; ++turn) {
            global const UNIT* run = (global const UNIT*)input + OWN(origin)(pixel, pictures) + OWN(reach)(unit);
            // Summed apart, so that only one addition lies between a turn and the next.
            VECTOR(NUMBER) products = 0;
            UNROLLED for (uint i = 0; i < TURN_UNITS; ++i) {
#if IS_BINARY
                products += countBits(kept[unit + i] ^ run[i]);
#else
                products += CONVERT(int, kept[unit + i]) * (int)run[i];
#endif
            }
            sums += products;
            if (comesRound(&unit, TURN_UNITS, UNITS)) {
                OWN(finish)(OWN(total)(sums), pixel++, channel, stage, shortcut, output, signs);
                sums = 0;
            }
        }
    }
}
