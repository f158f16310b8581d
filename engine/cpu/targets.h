#pragma once

// The instruction sets that SIMD code is built for. The build includes this before any Highway header.

#define HWY_WANT_AVX3_DL
// SVE's vectors have no size, so they cannot be held in arrays; such processors run NEON.
#define HWY_DISABLED_TARGETS (HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128)
// Highway distrusts its portable target under GCC 12.2, for a fault in MulHigh. We do not use that, and test the
// target.
#define HWY_BROKEN_EMU128 0 // NOLINT(modernize-macro-to-enum)
// Where Highway can dispatch, it compiles 32-bit NEON for VFPv4, which a Cortex-A9 lacks. This is its only switch
// against dispatching, and leaves the choice to -mfpu.
#if defined(__arm__) && defined(__ARM_NEON)
#define TOOLCHAIN_MISS_SYS_AUXV_H
#endif
