#pragma once

#include "engine/model/foreign_file.h"

namespace weedscope {

/// A float classifier's logit times this, rounded, is its integer score.
inline constexpr int scoresPerLogit = 256;

/// An ordinary ONNX classifier, for OpenCV DNN to run.
struct FloatNetwork {
    /// A convolution or a dense layer.
    struct WeightedLayer {
        std::string name;
        std::string kind;
        /// Without the batch.
        std::vector<std::int64_t> output;
        std::int64_t weights = 0;
        std::int64_t multiplyAdds = 0;
    };

    /// With fixed sizes, and in the spellings that OpenCV reads.
    std::string onnx;
    /// It cannot run without a normalisation.
    PictureInput input;
    bool endsInSoftmax = false;
    /// Those whose shapes can be told without running it.
    std::vector<WeightedLayer> layers;

    [[nodiscard]] std::int64_t multiplyAdds() const;
};

/// Throws an Error that names the operator or the shape at fault.
Model readFloatModel(onnx::ModelProto& proto, const std::string& normalisation);

/// Throws FileError for a float network. `purpose` completes "only integer models can be ...".
void requireIntegerModel(const ModelFile& file, const std::string& purpose);

} // namespace weedscope
