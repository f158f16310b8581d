#pragma once

#include "engine/imaging/photo.h"
#include "engine/model/model.h"

namespace weedscope {

class Engine;

/// Probabilities over a picture, row by row, in cells of equal size.
struct HeatMap {
    Size size;
    std::vector<float> values;
};

/// Where a model sees a class in a picture of its input size. Each small part is shown to it alone, mirrored to fill
/// the input so that leaves keep their scale, and a cell is the mean of the parts that hold it. That needs only scores,
/// so it works for any model on any engine.
HeatMap heatMapOf(Engine& engine, const Model& model, const Image& picture, int label);

} // namespace weedscope
