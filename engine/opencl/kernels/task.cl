// What the single-work-item kernels share. Intel's FPGA compiler makes a pipeline of each loop, and drains it between
// the turns of an outer one. So each kernel has one long loop, with counters in place of the loops that would nest in it.
// No turn reads what another has stored, which is what `ivdep` promises.

#ifdef FPGA_COMPILER
#define TASK kernel __attribute__((max_global_work_dim(0)))
#else
#define TASK kernel __attribute__((reqd_work_group_size(1, 1, 1)))
#endif

// Advances a counter towards a multiple of its step. True when it has come round to 0, so that the next counter is due.
INLINE bool comesRound(uint* counter, uint step, uint end)
{
    const bool isLast = *counter == end - step;
    *counter = isLast ? 0 : *counter + step;
    return isLast;
}

// The SDK conforms to OpenCL C 1.0, which has no popcount. In a circuit the masks are only wires.
INLINE Words countBits(Words bits)
{
    const Words halves = addBytePairs(addNibblePairs(bitsInNibbles(bits)));
    return (halves & 0xFFFF) + (halves >> 16);
}
