#pragma once

#include "engine/engines/engine.h"
#include "engine/finder/finder_settings.h"
#include "engine/model/model.h"
#include "engine/tracking/named_box.h"
#include "storage/project/records.h"

// From a decoded photo or frame to its answers. Any number of threads may look at once.
namespace weedscope {

/// One of the three ways to look: at the whole picture, at tiles, or at what a finder finds.
struct Looking {
    int tileSide = 0;
    std::optional<FinderSettings> finder = {};

    /// Throws Error if the finder's settings cannot be read.
    static Looking of(const RunChoice& choice);

    [[nodiscard]] bool isWhole() const { return tileSide == 0 && !finder; }
    [[nodiscard]] BoxKind boxKind() const { return finder ? BoxKind::Found : BoxKind::Fixed; }
    /// The least size at which to decode a picture for this model.
    [[nodiscard]] Size sizeToDecode(Size full, const Model& model) const;
};

struct Look {
    /// One with the empty box for a whole picture; none if the finder found nothing.
    std::vector<Answer> answers;
    /// Boxes past the finder's limit.
    int leftOut = 0;
    /// For tiles, cutting and scoring are summed over the threads that shared them.
    double findMs = 0;
    double cutMs = 0;
    double networkMs = 0;

    /// For the tracker and the sprayer.
    [[nodiscard]] std::vector<NamedBox> namedBoxes() const;
};

/// For pictures of the model's input size, laid end to end and scored in one call. The boxes are left empty.
std::vector<Answer> answersTo(std::span<const std::uint8_t> pixels, Engine& engine, const Model& model);

/// `picture` shows all of a photo or frame of size `full`, at any scale. Throws Error if the engine fails.
Look lookAt(const Image& picture, Size full, const Looking& looking, Engine& engine, const Model& model);

} // namespace weedscope
