#include "engine/finder/threshold.h"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "engine/finder/threshold.cpp"
#include <hwy/foreach_target.h>

#include <hwy/highway.h>

// Every value here is a whole number below 2^24, so floats are exact and all instruction sets give the same mask.
HWY_BEFORE_NAMESPACE();
namespace weedscope::finder::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::ScalableTag<float>;
using Ints = hn::RebindToSigned<Floats>;
using Values = hn::Vec<Floats>;
using Chosen = hn::Mask<Floats>;

HWY_INLINE Values all(int value)
{
    return hn::Set(Floats(), static_cast<float>(value));
}

// The hue comes multiplied by the chroma, so that nothing is divided.
HWY_INLINE Values hueTimesChroma(Values r, Values g, Values b, Values most, Values chroma)
{
    const Values sixths = hn::IfThenElse(most == r, g - b + hn::IfThenElseZero(g < b, chroma * all(6)),
                                         hn::IfThenElse(most == g, b - r + chroma * all(2), r - g + chroma * all(4)));
    return sixths * all(60);
}

HWY_INLINE Chosen hasHue(Interval hues, Values hue, Values chroma)
{
    const Chosen from = hue >= chroma * all(hues.least);
    const Chosen to = hue <= chroma * all(hues.most);
    return hues.least > hues.most ? hn::Or(from, to) : hn::And(from, to);
}

HWY_INLINE Chosen isIn(const HsvRange& range, Values hue, Values chroma, Values most)
{
    const Values saturation = chroma * all(100);
    const Values divisor = hn::Max(most, all(1));
    const Values value = most * all(100);
    return hn::And(hasHue(range.hue, hue, chroma),
                   hn::And(hn::And(saturation >= divisor * all(range.saturation.least),
                                   saturation <= divisor * all(range.saturation.most)),
                           hn::And(value >= all(255 * range.value.least), value <= all(255 * range.value.most))));
}

HWY_INLINE void store(Chosen chosen, std::uint8_t* to)
{
    const hn::Rebind<std::uint8_t, Floats> bytes;
    hn::StoreU(hn::DemoteTo(bytes, hn::IfThenElseZero(hn::RebindMask(Ints(), chosen), hn::Set(Ints(), 255))), bytes,
               to);
}

// A row's last vector runs over into the next row, or into the room behind the mask.
void thresholdRows(const Image& picture, int step, const FinderSettings& settings, std::vector<Mask>& masks)
{
    const Ints d;
    const Size size = masks[0].size;
    const std::ptrdiff_t rowBytes = std::ptrdiff_t{3} * picture.size.width;
    const Interval leafHues{settings.leastHue, FinderSettings::hueLimits.most};
    const auto byte = hn::Set(d, 255);
    for (int y = 0; y < size.height; ++y) {
        const std::ptrdiff_t rowStart = rowBytes * y * step;
        const auto* row = reinterpret_cast<const std::int32_t*>(picture.pixels.data() + rowStart);
        const auto lastWord = hn::Set(d, std::min(rowBytes, std::ssize(picture.pixels) - rowStart - 4));
        for (int x = 0; x < size.width; x += static_cast<int>(hn::Lanes(d))) {
            const auto wanted = hn::Min(hn::Iota(d, x), hn::Set(d, size.width - 1)) * hn::Set(d, 3 * step);
            // Four bytes are read for three, so the picture's last pixel is read from a byte earlier.
            const auto offsets = hn::Min(wanted, lastWord);
            const auto words = hn::GatherOffset(d, row, offsets);
            const auto pixels = hn::IfThenElse(offsets == wanted, words, hn::ShiftRight<8>(words));
            const Values r = hn::ConvertTo(Floats(), hn::And(pixels, byte));
            const Values g = hn::ConvertTo(Floats(), hn::And(hn::ShiftRight<8>(pixels), byte));
            const Values b = hn::ConvertTo(Floats(), hn::And(hn::ShiftRight<16>(pixels), byte));
            const std::ptrdiff_t place = std::ptrdiff_t{y} * size.width + x;
            const Values most = hn::Max(r, hn::Max(g, b));
            const Values chroma = most - hn::Min(r, hn::Min(g, b));
            const Values hue = hueTimesChroma(r, g, b, most, chroma);
            if (settings.ranges.empty())
                store(hn::And(g + g - r - b >= all(settings.excessGreen), hasHue(leafHues, hue, chroma)),
                      masks[0].pixels.data() + place);
            for (std::size_t i = 0; i < settings.ranges.size(); ++i)
                store(isIn(settings.ranges[i], hue, chroma, most), masks[i].pixels.data() + place);
        }
    }
}

} // namespace
} // namespace weedscope::finder::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace weedscope::finder {

HWY_EXPORT(thresholdRows);

std::vector<Mask> threshold(const Image& picture, int step, const FinderSettings& settings)
{
    constexpr std::size_t room = 64;
    const Size size{(picture.size.width + step - 1) / step, (picture.size.height + step - 1) / step};
    const std::size_t count = static_cast<std::size_t>(size.width) * size.height;
    std::vector<Mask> masks(std::max<std::size_t>(1, settings.ranges.size()));
    for (Mask& mask : masks)
        mask = {size, std::vector<std::uint8_t>(count + room)};
    if (picture.pixels.size() >= sizeof(std::int32_t))
        HWY_DYNAMIC_DISPATCH(thresholdRows)(picture, step, settings, masks);
    for (Mask& mask : masks)
        mask.pixels.resize(count);
    return masks;
}

} // namespace weedscope::finder
#endif
