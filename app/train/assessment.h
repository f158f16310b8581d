#pragma once

#include "app/train/training_data.h"

namespace weedscope {

/// Runs the finished model's file on the validation photos as `classify` would, and calibrates the model on them. Notes
/// the result in its provenance, with that of `old` on the same photos. Returns a sentence about both.
std::string assess(Model& model, std::string file, const ModelFile* old, const TrainingData& data,
                   const training::Split& split, const TrainOptions& options);

} // namespace weedscope
