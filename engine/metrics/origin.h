#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace weedscope {

/// Where a time or power figure comes from. It goes wherever the figure goes.
enum class Origin : std::uint8_t { Measured, Simulated, Entered, Published, Unavailable };

inline constexpr std::array originNames = {"measured", "simulated", "entered", "published", "unavailable"};

constexpr const char* nameOf(Origin origin)
{
    return originNames[static_cast<std::size_t>(origin)];
}

/// A name that is none of them is Unavailable.
constexpr Origin originNamed(std::string_view name)
{
    for (std::size_t i = 0; i < originNames.size(); ++i)
        if (name == originNames[i])
            return static_cast<Origin>(i);
    return Origin::Unavailable;
}

} // namespace weedscope
