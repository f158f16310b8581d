// What every kernel shares. A vector holds LANES neighbouring channels of one pixel: 8 or 16.

// Conditions on a layer's constants are meant, and a warning would reach the user's terminal.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#endif

#define PASTE(a, b) a##b
#define JOIN(a, b) PASTE(a, b)
#define VECTOR(type) JOIN(type, LANES)
// Intel's FPGA compiler inlines every function unasked, and OpenCL C 1.0 has no `static`.
#if defined(INTELFPGA_CL) || defined(ALTERA_CL)
#define FPGA_COMPILER
#define INLINE
#else
#define INLINE static inline __attribute__((always_inline))
#endif
#define UNROLLED _Pragma("unroll")
#define CONVERT(type, vector) JOIN(convert_, VECTOR(type))(vector)

typedef VECTOR(uchar) Bytes;
typedef VECTOR(int) Ints;
typedef VECTOR(uint) Words;

// The same for every kernel; one that has no use for a buffer gets a null pointer.
// Only these are `restrict`: on an inlined function, it makes an intrinsic that Oclgrind 21.10 cannot run.
#define ARGUMENTS                                                                                                      \
    global const uchar *restrict input, global const uchar *restrict weights, global const Ints *restrict stage,       \
        global const uchar *restrict shortcut, global uchar *restrict output, global uchar *restrict signs,            \
        int pictures

// A loop over `count` tasks, which the work-items of a group take in turn. Its number of rounds is a constant, so a
// compiler can unroll it and have several loads on their way at once.
#define SHARE_OUT(task, count)                                                                                         \
    for (uint done = 0, task = get_local_id(0); done < (count); done += GROUP_ITEMS, task += GROUP_ITEMS)              \
        if ((count) % GROUP_ITEMS == 0 || task < (count))

// `whole` is a constant, which says that every vector of the tensor is full and aligned. Otherwise `count` is the
// number of channels left in the pixel.
INLINE Ints loadBytes(global const uchar* from, int count, bool whole)
{
    if (whole)
        return CONVERT(int, *(global const Bytes*)from);
    if (count >= LANES)
        return CONVERT(int, VECTOR(vload)(0, from));
    int lanes[LANES];
    for (int lane = 0; lane < LANES; ++lane)
        lanes[lane] = lane < count ? from[lane] : 0;
    return VECTOR(vload)(0, lanes);
}

INLINE void storeBytes(Ints values, global uchar* to, int count, bool whole)
{
    if (whole) {
        *(global Bytes*)to = CONVERT(uchar, values);
    } else if (count >= LANES) {
        VECTOR(vstore)(CONVERT(uchar, values), 0, to);
    } else {
        int lanes[LANES];
        VECTOR(vstore)(values, 0, lanes);
        for (int lane = 0; lane < count; ++lane)
            to[lane] = lanes[lane];
    }
}

// Stores a bit for each lane of a comparison, lowest lane first.
INLINE void storeSigns(Ints positive, global uchar* to)
{
#if LANES == 16
    // Each byte keeps a different bit, and the product adds eight bytes up in its highest.
    const ulong2 bits = as_ulong2(CONVERT(char, positive)) & 0x8040201008040201UL;
    to[0] = bits.x * 0x0101010101010101UL >> 56;
    to[1] = bits.y * 0x0101010101010101UL >> 56;
#else
    const int8 bits = positive & (int8)(1, 2, 4, 8, 16, 32, 64, 128);
    const int4 pairs = bits.lo | bits.hi;
    *to = pairs.x | pairs.y | pairs.z | pairs.w;
#endif
}

INLINE Ints lookUp(global const int* table, Ints values)
{
    int lanes[LANES];
    VECTOR(vstore)(values, 0, lanes);
    for (int lane = 0; lane < LANES; ++lane)
        lanes[lane] = table[lanes[lane]];
    return VECTOR(vload)(0, lanes);
}

// A full adder for each bit: adds a and b to `sum`, and returns the carries.
INLINE Words addBits(Words* sum, Words a, Words b)
{
    const Words carries = (a & b) | ((a | b) & *sum);
    *sum ^= a ^ b;
    return carries;
}

// The steps of a bit count. In each result, a nibble, a byte or half a word holds its own total.
INLINE Words bitsInNibbles(Words bits)
{
    const Words pairs = bits - (bits >> 1 & 0x55555555);
    return (pairs & 0x33333333) + (pairs >> 2 & 0x33333333);
}

INLINE Words addNibblePairs(Words nibbles)
{
    return (nibbles & 0x0F0F0F0F) + (nibbles >> 4 & 0x0F0F0F0F);
}

INLINE Words addBytePairs(Words bytes)
{
    return (bytes & 0x00FF00FF) + (bytes >> 8 & 0x00FF00FF);
}
