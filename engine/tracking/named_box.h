#pragma once

#include "engine/imaging/photo.h"
#include "engine/model/prediction.h"

namespace weedscope {

/// Found boxes move with their plants. Fixed ones are tiles, or the whole frame.
enum class BoxKind : std::uint8_t { Found, Fixed };

struct NamedBox {
    Box box;
    Prediction prediction;
};

/// The plant that a box shows, as known from all of its frames so far.
struct Followed {
    /// From 1, in one tracker.
    std::int64_t id = 0;
    Prediction settled;
    bool unsure = true;
};

} // namespace weedscope
