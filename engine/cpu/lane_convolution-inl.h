// Included once for each instruction set, by kernels.cpp.
#if defined(WEEDSCOPE_CPU_LANE_CONVOLUTION) == defined(HWY_TARGET_TOGGLE)
#ifdef WEEDSCOPE_CPU_LANE_CONVOLUTION
#undef WEEDSCOPE_CPU_LANE_CONVOLUTION
#else
#define WEEDSCOPE_CPU_LANE_CONVOLUTION
#endif

#include "engine/cpu/planes-inl.h"

#include <cstring>

HWY_BEFORE_NAMESPACE();
namespace weedscope::cpu::HWY_NAMESPACE {

/// Adds to each lane the products of 32 bits of input and 32 bits of that lane's weights.
template <Products products, class DI>
HWY_INLINE hn::Vec<DI> addProducts(DI di, hn::Vec<DI> sum, hn::Vec<DI> input, hn::Vec<DI> weights)
{
    if constexpr (products == Products::Bits) {
        const hn::RebindToUnsigned<DI> du;
        return sum + hn::BitCast(di, hn::PopulationCount(hn::BitCast(du, input ^ weights)));
    } else if constexpr (products == Products::Words) {
        const hn::Repartition<std::int16_t, DI> dw;
        auto rest = hn::Zero(di);
        const auto some =
            hn::ReorderWidenMulAccumulate(di, hn::BitCast(dw, input), hn::BitCast(dw, weights), hn::Zero(di), rest);
        return sum + hn::RearrangeToOddPlusEven(some, rest);
    } else {
#if HWY_TARGET == HWY_AVX3_DL
        // Highway's target does not enable the intrinsic. Written so, it gets the AVX-512 encoding at every width.
        asm("vpdpbusd %2, %1, %0" : "+v"(sum.raw) : "v"(input.raw), "v"(weights.raw));
        return sum;
#else
        for (int bit = 0; bit < 32; bit += 8)
            sum += (hn::ShiftRightSame(input, bit) & hn::Set(di, 255)) *
                   hn::ShiftRight<24>(hn::ShiftLeftSame(weights, 24 - bit));
        return sum;
#endif
    }
}

/// Some blocks of one output row, from the plane rows that start at `rows`. Each lane is an output channel.
template <Products products, class D>
HWY_NOINLINE void convolveRow(D d, const Step& step, const Buffers& buffers, const std::uint8_t* rows, Index y,
                              Index firstBlock, Index endBlock)
{
    // As many pixels at once as leave their sums in registers.
    constexpr Index pixels = HWY_TARGET <= HWY_AVX3 ? 4 : 2;
    const Ints<D> di;
    const Stage<D> stage(step, buffers);
    const Index width = step.output.shape.width;
    const Index pixelStep = step.window.strideX * step.plane.pixelBytes;
    const Index rowSteps = step.rowSteps;
    for (Index block = firstBlock; block < endBlock; block += blockChannels<D>) {
        for (Index x = 0; x < width; x += pixels) {
            auto sums = repeated<pixels>(repeated<4>(hn::Zero(di)));
            std::array<const std::uint8_t*, pixels> inputs{};
            for (Index p = 0; p < pixels; ++p) {
                inputs[p] = rows + std::min(x + p, width - 1) * pixelStep;
            }
            const std::uint8_t* weights = step.weights.data() + 4 * block * step.window.height * rowSteps;
            // One flat loop: GCC copies the sums between registers at the edge of a nested one.
            Index at = 0;
            Index rowEnd = 4 * rowSteps;
            const std::uint8_t* const end = weights + 4 * blockChannels<D> * step.window.height * rowSteps;
            const Index rowBytes = step.plane.rowBytes;
            do {
                std::array<hn::Vec<Ints<D>>, pixels> words{};
                for (Index p = 0; p < pixels; ++p) {
                    std::int32_t word = 0;
                    std::memcpy(&word, inputs[p] + at, sizeof(word));
                    words[p] = hn::Set(di, word);
                }
                for (int j = 0; j < 4; ++j, weights += blockChannels<D>) {
                    const auto vector = hn::BitCast(di, hn::Load(d, weights));
                    for (Index p = 0; p < pixels; ++p)
                        sums[p][j] = addProducts<products>(di, sums[p][j], words[p], vector);
                }
                at += 4;
                if (HWY_UNLIKELY(at == rowEnd)) {
                    rowEnd += rowBytes;
                    at = rowEnd - 4 * rowSteps;
                }
            } while (weights != end);
#pragma GCC unroll 4
            for (Index p = 0; p < pixels; ++p)
                if (x + p < width)
                    stage.finish(sums[p], y * width + x + p, block);
        }
    }
}

template <Products products, class D> void convolveByLanes(D d, const Step& step, const Buffers& buffers)
{
    if constexpr (products == Products::Bits)
        packSigns(step, buffers);
    // Weights that would not stay in the L2 cache are taken a part at a time, each over the whole picture.
    constexpr Index cachedBytes = 256L * 1024;
    const Index blockBytes = 4 * blockChannels<D> * step.window.height * step.rowSteps;
    const Index part = std::max<Index>(1, cachedBytes / blockBytes) * blockChannels<D>;
    for (Index first = 0; first < step.output.pixelBytes; first += part) {
        for (Index y = 0; y < step.output.shape.height; ++y) {
            const std::uint8_t* rows = buffers.scratch;
            if constexpr (products == Products::Bits)
                rows += y * step.window.strideY * step.plane.rowBytes;
            else
                copyWindowRows<std::conditional_t<products == Products::Words, std::int16_t, std::uint8_t>>(step,
                                                                                                            buffers, y);
            convolveRow<products>(d, step, buffers, rows, y, first, std::min(first + part, step.output.pixelBytes));
        }
    }
}

} // namespace weedscope::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
