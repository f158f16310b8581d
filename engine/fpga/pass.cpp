#include "engine/fpga/pass.h"

#include <initializer_list>

namespace weedscope::fpga {

void writeHeader(const Pass& pass, std::span<std::uint8_t> header)
{
    std::size_t position = 0;
    const auto add = [&](int bits, std::initializer_list<int> values) {
        for (const int value : values)
            for (int bit = 0; bit < bits; ++bit, ++position)
                header[position / 32 * Circuit::wordBytes + 12 + position % 32 / 8] |= (value >> bit & 1)
                                                                                       << position % 8;
    };
    add(7, {1 << static_cast<int>(pass.kind)});
    add(1, {pass.isLast, pass.makesSigns, pass.hasShortcut, pass.usesTable, pass.clamps, pass.source.inPong,
            pass.shortcut.inPong, pass.target.inPong});
    add(5, {pass.leakShift, pass.shift});
    add(7, {pass.channels});
    add(8, {pass.padValue});
    add(9, {pass.layer});
    add(13, {pass.outputHeight, pass.outputWidth, pass.windowHeight, pass.inputChannels});
    add(16, {pass.rows, pass.steps});
    add(20, {pass.source.address, pass.tensorBytes, pass.rowBytes, pass.firstRow, pass.rowStride, pass.firstColumn,
             pass.columnStride, pass.windowBytes, pass.stepBytes, pass.excess, pass.shortcut.address,
             pass.shortcutPixelBytes, pass.target.address, pass.targetPixelBytes});
}

} // namespace weedscope::fpga
