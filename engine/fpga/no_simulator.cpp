#include "engine/fpga/simulator.h"

namespace weedscope::fpga {

std::span<const Preset> presets()
{
    return {};
}

} // namespace weedscope::fpga
