#pragma once

#include "engine/tracking/named_box.h"

#include <span>

namespace weedscope {

/// What a frame shows of one plant: a found box, or tiles that touch and have the same answer.
struct PlantSighting {
    Box box;
    /// -1 if it is unsure.
    int sureLabel = -1;
    /// Places among the frame's boxes.
    std::vector<std::size_t> members;
};

std::vector<PlantSighting> sightingsIn(std::span<const NamedBox> boxes, BoxKind kind, Size frame, double unsureBelow);

} // namespace weedscope
